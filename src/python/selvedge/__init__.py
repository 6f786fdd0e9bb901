"""An implicit cloth engine for accurate, converged drapes.

`run` solves a scene file, a dict with the same keys, or a `Scene` that is built in code. Everything is in SI units.
"""

from . import _native
from ._inputs import card, load
from ._native import (
    Card,
    Cloth,
    Cusick,
    Elastic,
    Fabric,
    Fit,
    Force,
    Handle,
    Lattice,
    Member,
    Mesh,
    Obstacle,
    Output,
    Panel,
    Pin,
    Probe,
    Reinforcement,
    Sail,
    Scene,
    Seam,
    Selection,
    Settings,
    Shape,
    Spring,
    Strip,
    Wind,
)
from .errors import Error, InputError, ModelError, OutputError, SolveError
from .findings import Findings
from .labs import fit, fit_readings, lab
from .many import ensemble, sweep
from .result import Result, Sensitivities, run
from .simulation import Simulation
from .state import FIELDS, ClothState, State
from .studies import alter, study

__version__: str = _native.VERSION
__all__ = [
    "FIELDS",
    "Card",
    "Cloth",
    "ClothState",
    "Cusick",
    "Elastic",
    "Error",
    "Fabric",
    "Findings",
    "Fit",
    "Force",
    "Handle",
    "InputError",
    "Lattice",
    "Member",
    "Mesh",
    "ModelError",
    "Obstacle",
    "Output",
    "OutputError",
    "Panel",
    "Pin",
    "Probe",
    "Reinforcement",
    "Result",
    "Sail",
    "Scene",
    "Seam",
    "Selection",
    "Sensitivities",
    "Settings",
    "Shape",
    "Simulation",
    "SolveError",
    "Spring",
    "State",
    "Strip",
    "Wind",
    "alter",
    "card",
    "ensemble",
    "fit",
    "fit_readings",
    "lab",
    "load",
    "run",
    "study",
    "sweep",
]
