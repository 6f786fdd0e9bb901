"""Finds the fabric that hangs in a given shape, by adjoint gradients and SciPy's L-BFGS."""

import numpy as np
import selvedge
from numpy.typing import NDArray
from scipy.optimize import minimize

# A flap that is held along one edge, with a weight at a corner so that it bends both ways.
SCENE = {
    "cloth": [
        {
            "name": "flap",
            "mesh": {"rectangle": [0.06, 0.08], "edge": "5 mm"},
            "fabric": {"density": 0.2, "thickness": 3e-4, "stretch": 2000, "shear": 100, "bending": 1e-4},
            "pin": [{"line": [[0, 0, 0], [0, 0, 0.08]], "clamp": True}],
            "mass": [{"nearest": [0.06, 0, 0], "mass": "0.3 g"}],
        }
    ]
}
KEYS = ["cloth.flap.fabric.bending.warp", "cloth.flap.fabric.bending.weft"]
TRUTH = np.array([2.5e-4, 6e-5])


def hang(rigidities: NDArray[np.float64]) -> selvedge.Result:
    return selvedge.run(SCENE, set=dict(zip(KEYS, rigidities, strict=True)))


# A scan of the real flap would go here.
target = hang(TRUTH).cloth("flap").positions


def misfit(logarithms: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
    """Half the sum of the squared misses (mm²), and its gradient. That takes one linear solve, for any number of keys."""
    result = hang(np.exp(logarithms))
    misses = 1e3 * (result.cloth("flap").positions - target)
    slopes = result.shape_gradient("flap", 1e3 * misses)
    return 0.5 * float(np.sum(misses**2)), np.array([slopes[key] for key in KEYS]) * np.exp(logarithms)


found = minimize(misfit, np.log([1e-4, 1e-4]), jac=True, method="L-BFGS-B", bounds=[(np.log(1e-5), np.log(1e-3))] * 2)
rigidities = np.exp(found.x)
print(f"bending = [{rigidities[0]:.3e}, {rigidities[1]:.3e}] N m, after {found.nfev} solves")
