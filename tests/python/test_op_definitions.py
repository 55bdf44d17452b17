"""Each row names every attribute of its op's definition, so that none is ignored by oversight."""

import re
from pathlib import Path

import hloref
import pytest
from jaxlib.mlir.dialects import stablehlo


def defined_attributes(dialect):
    source = Path(stablehlo.__file__).with_name(f"_{dialect}_ops_gen.py").read_text()
    for definition in source.split("\nclass "):
        if name := re.search(r'OPERATION_NAME = "(.*?)"', definition):
            for attribute in set(re.findall(r'attributes\["(\w+)"\]', definition)):
                yield name[1], attribute


def is_unknown(op, attribute):
    try:
        hloref.parse(f'"{op}"() <{{{attribute}}}> : () -> ()')
    except hloref.Error as error:
        return f"the attribute '{attribute}' is not supported" in str(error)
    return False


@pytest.mark.parametrize("dialect", ["stablehlo", "mhlo", "chlo", "sdy", "arith", "math", "memref"])
def test_rows_know_the_attributes_that_jaxlib_defines(dialect):
    pairs = list(defined_attributes(dialect))
    assert len(pairs) > 10
    assert [pair for pair in pairs if is_unknown(*pair)] == []


def test_another_property_is_refused_before_any_other_fault():
    assert is_unknown("stablehlo.iota", "descending")
