"""Backends with one planted fault each. They edit the program, and run it with hloref."""

import os
import re
import signal
import time

import hloref


def right(text, inputs, **options):
    return hloref.parse(text).run(*inputs, **options)


def off_by(ulps):
    """Element 3 of every tanh of an 8xf32 is so many steps too far from zero."""

    def backend(text, inputs):
        def nudge(match):
            name, n = match[1], match[1][1:]
            return f"""
                %t{n} = stablehlo.tanh {match[2]} : tensor<8xf32>
                %b{n} = stablehlo.bitcast_convert %t{n} : (tensor<8xf32>) -> tensor<8xi32>
                %k{n} = stablehlo.constant dense<[0, 0, 0, {ulps}, 0, 0, 0, 0]> : tensor<8xi32>
                %s{n} = stablehlo.add %b{n}, %k{n} : tensor<8xi32>
                {name} = stablehlo.bitcast_convert %s{n} : (tensor<8xi32>) -> tensor<8xf32>"""

        return right(re.sub(r"(%\w+) = stablehlo.tanh (%\w+) : tensor<8xf32>", nudge, text), inputs)

    return backend


def replacing(old, new):
    return lambda text, inputs: right(text.replace(old, new), inputs)


def wrongly_fused(text):
    """Subtracts instead of adding a product, unless the product is returned too."""

    def fuse(function):
        for name in re.findall(r"(%\w+) = stablehlo.multiply", function):
            if not re.search(rf"return .*{name}\b", function):
                function = function.replace(f".add {name},", f".subtract {name},")
        return function

    return "func.func".join(map(fuse, text.split("func.func")))


def fuses_wrongly(text, inputs):
    return right(wrongly_fused(text), inputs)


def crashes_on_sine(text, inputs):
    if "stablehlo.sine" in text:
        os.kill(os.getpid(), signal.SIGKILL)
    return right(text, inputs)


def exits_on_sine(text, inputs):
    if "stablehlo.sine" in text:
        print("goodbye", flush=True)
        os._exit(0)
    return right(text, inputs)


def hangs_on_sine(text, inputs):
    if "stablehlo.sine" in text:
        time.sleep(600)
    return right(text, inputs)


def refuses_sine(text, inputs):
    if "stablehlo.sine" in text:
        raise NotImplementedError("no sine here\nand a long story")
    return right(text, inputs)


def has_every_fault(text, inputs):
    if "stablehlo.cosine" in text:
        raise NotImplementedError("no cosine here")
    return crashes_on_sine(text.replace("stablehlo.floor", "stablehlo.ceil"), inputs)


def flushes(text, inputs):
    """It has no subnormals, and a real fault in floor besides."""
    return right(text.replace("stablehlo.floor", "stablehlo.ceil"), inputs, denormals="flush")


def floors_upwards(text, inputs):
    return right(text.replace("stablehlo.floor", "stablehlo.ceil"), inputs)
