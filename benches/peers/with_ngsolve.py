"""The cantilever as a Koiter shell, by the Hellan-Herrmann-Johnson method with Regge strains (Neunteufel and Schöberl)."""

import time

import ngsolve as ng
from ngsolve.meshes import MakeStructuredSurfaceMesh

ORDER = 2


def tip_drop(
    size: tuple[float, float], load: float, stretch: float, bending: float, cells: int, steps: int
) -> tuple[float, float]:
    """Returns the drop and the seconds taken, for Poisson's ratio zero and a load per area."""
    started = time.perf_counter()
    mesh = MakeStructuredSurfaceMesh(quads=False, nx=cells, ny=1, mapping=lambda x, y, _: (size[0] * x, size[1] * y, 0))
    space = (
        ng.VectorH1(mesh, order=ORDER, dirichlet_bbnd="left")
        * ng.HDivDivSurface(mesh, order=ORDER - 1, discontinuous=True)
        * ng.NormalFacetSurface(mesh, order=ORDER - 1, dirichlet_bbnd="left")
    )
    move, moment, slope = space.TrialFunction()
    moment, slope, solution, share = moment.Trace(), slope.Trace(), ng.GridFunction(space), ng.Parameter(0)

    normal, along = ng.specialcf.normal(3), ng.specialcf.tangential(3)
    across, plane = ng.Cross(normal, along), ng.Id(3) - ng.OuterProduct(normal, normal)
    gradient = ng.Grad(move).Trace() + plane
    new_normal, new_along = ng.Normalize(ng.Cof(gradient) * normal), ng.Normalize(gradient * along)
    strain = ng.Interpolate(
        (gradient.trans * gradient - plane) / 2, ng.HCurlCurl(mesh, order=ORDER - 1, discontinuous=True)
    )
    curvature = (move.Operator("hesseboundary").trans * new_normal).Reshape((3, 3))

    # Each edge's turn is measured from the mean normal of the last load step, or from the clamp's.
    guide, clamped = (
        ng.GridFunction(ng.VectorFacetSurface(mesh, order=ORDER)),
        ng.GridFunction(ng.FacetSurface(mesh, order=0)),
    )
    clamped.Set(1, definedon=mesh.BBoundaries("left"))
    last_normal = ng.Normalize(ng.Cof(plane + ng.Grad(solution.components[0])) * normal)
    turn = ng.asin(ng.Cross(new_normal, new_along) * ng.Normalize(guide - (new_along * guide) * new_along))

    form = ng.BilinearForm(space, symmetric=True, condense=True)
    density = ng.InnerProduct(moment, curvature - moment / (2 * bending)) + stretch / 2 * ng.InnerProduct(
        strain, strain
    )
    form += ng.Variation((density + share * load * move[2]) * ng.ds).Compile()
    form += ng.Variation((slope * across - turn) * (moment * across * across) * ng.ds(element_boundary=True)).Compile()
    with ng.TaskManager():
        for step in range(1, steps + 1):
            share.Set(step / steps)
            guide.Set((1 - clamped) * last_normal + clamped * normal, dual=True, definedon=mesh.Boundaries(".*"))
            status, _ = ng.solvers.Newton(
                form, solution, inverse="sparsecholesky", maxerr=1e-7, maxit=40, printing=False
            )
            if status != 0:
                raise ArithmeticError("NGSolve did not converge")
    return -solution.components[0](mesh(size[0], size[1] / 2, 0, ng.BND))[2], time.perf_counter() - started
