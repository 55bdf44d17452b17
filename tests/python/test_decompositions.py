"""Linear algebra as JAX exports it, against SciPy in f64, and the verdicts on XLA's results."""

import hloref
import jax
import jax.numpy as jnp
import jax.scipy.linalg as jsl
import numpy as np
import pytest
import scipy.linalg
from jax import lax

la = jnp.linalg
UNSTABLE = [f"lapack_{t}{name}_ffi" for t in "sc" for name in ("geqp3", "gesvd")]
UNSTABLE += ["lapack_sormqr_ffi", "lapack_cunmqr_ffi", "cusolver_ormqr_ffi", "hipsolver_ormqr_ffi"]
UNSTABLE += ["hipsparse_gtsv2_ffi", "tridiagonal_solve_perturbed_ffi"]
ALL, CPU = ("cpu", "cuda", "rocm", "tpu"), ("cpu",)


def matrix(dtype, rows=5, columns=5):
    parts = np.random.default_rng(rows).standard_normal((2, rows, columns))
    return (parts[0] + 1j * parts[1] if dtype == "c8" else parts[0]).astype(dtype)


def exported(f, platform, *arguments):
    checks = [jax.export.DisabledSafetyCheck.custom_call(name) for name in UNSTABLE]
    export = jax.export.export(jax.jit(f), platforms=[platform], disabled_checks=checks)
    return hloref.load(export(*arguments))


def bands(a):
    return a[0].at[0].set(0), a[1] + 4, a[2].at[-1].set(0), a.T


def banded(a):
    return np.diag(a[0, 1:], -1) + np.diag(a[1] + a.dtype.type(4)) + np.diag(a[2, :-1], 1)


def apply_reflectors(a):
    reflectors, scales = la.qr(a, mode="raw")
    return lax.linalg.ormqr(reflectors.mT, scales, a, transpose=True)


def wide(a):
    return a.astype(np.result_type(a, "f8"))


# A function whose results are unique, its oracle, the shape, and the platforms to try.
UNIQUE = {
    "qr": (la.qr, lambda a: scipy.linalg.qr(wide(a), mode="economic"), (6, 4), ALL),
    "wide qr": (la.qr, lambda a: scipy.linalg.qr(wide(a), mode="economic"), (3, 5), ALL),
    "pivoted qr": (
        lambda a: jsl.qr(a, pivoting=True),
        lambda a: scipy.linalg.qr(wide(a), pivoting=True),
        (5, 5),
        CPU,
    ),
    "reflectors": (apply_reflectors, lambda a: scipy.linalg.qr(wide(a))[1], (5, 5), ALL[:3]),
    "hessenberg": (jsl.hessenberg, lambda a: scipy.linalg.hessenberg(wide(a)), (5, 5), CPU),
    "eigh": (
        lambda a: [abs(x) for x in la.eigh(a, UPLO="U", symmetrize_input=False)],
        lambda a: [abs(x) for x in scipy.linalg.eigh(wide(a), lower=False)],
        (5, 5),
        ALL,
    ),
    "svd": (
        lambda a: [abs(x) for x in la.svd(a, full_matrices=False)],
        lambda a: [abs(x) for x in scipy.linalg.svd(wide(a), full_matrices=False)],
        (3, 5),
        ALL[:3],
    ),
    "svd by qr": (
        lambda a: [
            abs(x)
            for x in lax.linalg.svd(a, full_matrices=False, algorithm=lax.linalg.SvdAlgorithm.QR)
        ],
        lambda a: [abs(x) for x in scipy.linalg.svd(wide(a), full_matrices=False)],
        (3, 5),
        ALL[:3],
    ),
    "eig": (
        lambda a: jnp.sort(abs(la.eigvals(a))),
        lambda a: np.sort(abs(scipy.linalg.eigvals(wide(a)))),
        (5, 5),
        CPU,
    ),
    "schur": (
        lambda a: (lambda t, z: z @ t @ z.conj().T)(*jsl.schur(a)),
        wide,
        (5, 5),
        CPU,
    ),
    "lu": (lambda a: jsl.lu(a), lambda a: scipy.linalg.lu(wide(a)), (5, 4), ALL),
    "tridiagonal solve": (
        lambda a: lax.linalg.tridiagonal_solve(*bands(a)),
        lambda a: scipy.linalg.solve(wide(banded(a)), a.T),
        (5, 5),
        ALL[:3],
    ),
    "perturbed solve": (
        lambda a: lax.linalg.tridiagonal_solve(*bands(a), perturb_singular=True),
        lambda a: scipy.linalg.solve(wide(banded(a)), a.T),
        (5, 5),
        CPU,
    ),
}


@pytest.mark.parametrize("dtype", ["f4", "c8"])
@pytest.mark.parametrize("name", UNIQUE)
def test_each_spelling_agrees_with_scipy(name, dtype):
    f, oracle, shape, platforms = UNIQUE[name]
    a = matrix(dtype, *shape)
    for platform in platforms:
        results = jax.tree.leaves(exported(f, platform, a).run(a))
        for ours, wanted in zip(results, jax.tree.leaves(oracle(a)), strict=True):
            np.testing.assert_allclose(ours, wanted, rtol=0, atol=3e-7 * abs(wanted).max())


@pytest.mark.parametrize("dtype", ["f4", "c8"])
@pytest.mark.parametrize("name", ["qr", "eigh", "svd", "eig", "schur", "hessenberg"])
def test_xla_passes_and_a_slight_fault_does_not(name, dtype):
    f, a = UNIQUE[name][0], matrix(dtype, 12, 12)
    case = exported(f, "cpu", a).golden(a)
    right = [np.asarray(result) for result in jax.tree.leaves(jax.jit(f)(a))]
    hloref.assert_close(right, case)
    with pytest.raises(AssertionError):
        hloref.assert_close([right[0] * np.float32(1.001), *right[1:]], case)


def test_other_signs_pass_but_other_values_do_not():
    a = matrix("f4")
    case = exported(la.svd, "cpu", a).golden(a)
    u, s, vh = np.linalg.svd(a)
    signs = np.float32([1, -1, -1, 1, -1])
    hloref.assert_close([u * signs, s, vh * signs[:, None]], case)
    with pytest.raises(AssertionError):
        hloref.assert_close([u, s * np.float32(1.001), vh], case)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("f", [la.svd, la.eigh, la.eig, jsl.schur])
def test_a_matrix_that_is_not_finite_gives_nans_and_spares_its_batch(f, bad, capfd):
    a = np.stack([matrix("f4"), matrix("f4")])
    a[0, 3, 1] = bad
    for result in exported(f, "cpu", a).run(a):
        assert np.isnan(result[0]).all() and np.isfinite(result[1]).all()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("shape", [(0, 3, 3), (2, 0, 0), (1, 1, 1)])
@pytest.mark.parametrize("f", [la.qr, la.svd, la.eigh, la.eig])
def test_empty_and_tiny_matrices(f, shape, capfd):
    a = np.full(shape, 2, "f4")
    for ours, theirs in zip(exported(f, "cpu", a).run(a), f(a), strict=True):
        np.testing.assert_array_equal(ours, np.asarray(theirs), strict=True)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("platform", ["cpu", "tpu"])
def test_polymorphic_shapes(platform):
    shape = jax.ShapeDtypeStruct(jax.export.symbolic_shape("b, 4, 3"), "f4")
    a = np.stack([matrix("f4", 4, 3)] * 2)
    q, r = exported(la.qr, platform, shape).run(a)
    np.testing.assert_allclose(q @ r, a, atol=1e-6)


def test_a_split_dot_admits_its_three_products_but_not_one():
    a, b = abs(matrix("f4", 16, 64)), abs(matrix("f4", 64, 16))
    case = exported(lambda a, b: jnp.dot(a, b, precision="BF16_BF16_F32_X3"), "cuda", a, b).golden(
        a, b
    )

    def head(x):
        return (x.view("u4") & 0xFFFF0000).view("f4")

    hloref.assert_close(
        [head(a) @ head(b - head(b)) + head(a - head(a)) @ head(b) + head(a) @ head(b)], case
    )
    with pytest.raises(AssertionError):
        hloref.assert_close([head(a) @ head(b)], case)
