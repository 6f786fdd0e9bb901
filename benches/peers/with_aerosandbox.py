"""The loads on the validation page's rigid sail, from AeroSandbox's vortex lattice.

Its error is of first order along the chord and along the span, so each is extrapolated.
It needs `aerosandbox==4.2.10` in an environment of its own, since that and Blender need different NumPys.
"""

import aerosandbox
import numpy
from sheet import Array

SPEED, DENSITY = 10.0, 1.225


def loads(chordwise: int, spanwise: int) -> Array:
    """The lift, the drag and the moment about the foot, over the dynamic pressure."""
    x = (1 - numpy.cos(numpy.linspace(0, numpy.pi, 101))) / 2
    camber, skin = 0.4 * x * (1 - x), 1e-4 * numpy.sqrt(x) * (1 - x)
    outline = numpy.vstack([numpy.c_[x, camber + skin][::-1], numpy.c_[x, camber - skin][1:]])
    section = aerosandbox.Airfoil("arch", coordinates=outline)
    sections = [
        aerosandbox.WingXSec(xyz_le=[0, 5 * height, 0], chord=2.5 - 2 * height, twist=-12 * height, airfoil=section)
        for height in numpy.linspace(0, 1, 13)
    ]
    result = aerosandbox.VortexLatticeMethod(
        aerosandbox.Airplane(wings=[aerosandbox.Wing(xsecs=sections)], xyz_ref=[0, 0, 0], s_ref=1, c_ref=1, b_ref=1),
        aerosandbox.OperatingPoint(velocity=SPEED, alpha=15),
        chordwise_resolution=chordwise,
        spanwise_resolution=spanwise,
        spanwise_spacing_function=numpy.linspace,
    ).run()
    return numpy.array([result["CL"], result["CD"], result["M_g"][0] / (DENSITY * SPEED**2 / 2)])


if __name__ == "__main__":
    coarse = loads(16, 4)
    print(coarse + 2 * (loads(32, 4) - coarse) + 2 * (loads(16, 8) - coarse))
