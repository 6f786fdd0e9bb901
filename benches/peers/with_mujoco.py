"""A sheet as a MuJoCo flex. Times leave out the compilation of the model."""

import os
import time
from dataclasses import dataclass

import mujoco
import numpy as np
from hanging import FRAME, is_at_rest
from numpy.typing import NDArray
from sheet import Array, Sheet


@dataclass
class Material:
    density: float
    stretch: float
    poisson: float
    bending: float


@dataclass
class Setup:
    step: float
    duration: float
    implicit: bool = True
    drag: float = 0.0
    # If so, it ends once it is at rest.
    settles: bool = False
    # With any, contact is on, in IPC mode.
    obstacles: str = ""
    patience: float = 900.0


def solve(sheet: Sheet, material: Material, pinned: NDArray[np.bool_], setup: Setup) -> tuple[Array, float, float]:
    """Returns the last positions, the seconds taken, and the time that was reached."""
    thickness = np.sqrt(12 * material.bending * (1 - material.poisson**2) / material.stretch)
    points, corners, pins = (
        " ".join(map(str, values.ravel())) for values in (sheet.points, sheet.triangles, np.flatnonzero(pinned))
    )
    contact = (
        'ipc="true" selfcollide="auto" friction="0.4"'
        if setup.obstacles
        else 'contype="0" conaffinity="0" selfcollide="none"'
    )
    model = mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <size memory="2G"/>
          <option gravity="0 -9.81 0" timestep="{setup.step}" jacobian="sparse"
                  integrator="{"discrete" if setup.implicit else "Euler"}" solver="{"CG" if setup.obstacles else "Newton"}"/>
          <worldbody>
            {setup.obstacles}
            <flexcomp name="sheet" type="direct" dim="2" radius="{thickness / 2}" point="{points}" element="{corners}">
              <elasticity young="{material.stretch / thickness}" poisson="{material.poisson}"
                          thickness="{thickness}" elastic2d="both"/>
              <contact {contact}/>
              {f'<pin id="{pins}"/>' if pins else ""}
            </flexcomp>
          </worldbody>
        </mujoco>""")
    data = mujoco.MjData(model)
    model.body_mass[model.flex_vertbodyid[~pinned]] = material.density * sheet.areas()[~pinned]
    model.dof_damping[:] = setup.drag * model.body_mass[model.dof_bodyid]
    mujoco.mj_setConst(model, data)
    mujoco.mju_threadpool(data, (os.cpu_count() or 1) - 1)
    started, frames = time.perf_counter(), [sheet.points]
    steps = max(1, round(FRAME / setup.step))
    while data.time < setup.duration - setup.step / 2 and time.perf_counter() - started < setup.patience:
        mujoco.mj_step(model, data, steps)
        if data.warning.number.any():
            raise ArithmeticError("MuJoCo went unstable")
        mujoco.mj_kinematics(model, data)
        mujoco.mj_flex(model, data)
        frames.append(data.flexvert_xpos.copy())
        if setup.settles and is_at_rest(frames):
            break
    return frames[-1], time.perf_counter() - started, data.time
