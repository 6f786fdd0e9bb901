"""
The engine. Use it through the package `selvedge`.
"""

from _typeshed import SupportsGetItem
from numpy.typing import ArrayLike
from os import PathLike
from typing import Any, Final, SupportsFloat, SupportsIndex, final

__all__ = ["VERSION", "Built", "Card", "Cases", "Cloth", "Cusick", "Fabric", "Fit", "Force", "Handle", "Lattice", "Member", "Mesh", "Obstacle", "Output", "Panel", "Pin", "Probe", "Sail", "Scene", "Seam", "Selection", "Settings", "Shape", "Solution", "Spring", "State", "Stated", "Stepper", "Strip", "Watch", "Wind", "bench", "fit_readings", "main", "refine", "solve_case", "study_solver"]

VERSION: Final[str]

@final
class Built:
    """
    A scene that is checked and built.
    """
    def __new__(cls, /, scene: Scene, watch: Watch) -> Built: ...
    def solve(self, /, out: str | PathLike[str] | None, resume: bool, watch: Watch) -> Solution: ...
    def start(self, /, watch: Watch) -> Stepper: ...
    def steps(self, /) -> int: ...

@final
class Card:
    """
    A fabric, with where its constants came from. As text it is a card in SI units.
    """
    def __new__(cls, /, fabric: Fabric) -> Card: ...
    def __reduce__(self, /) -> tuple[Any, tuple[Fabric]]:
        """
        Only the fabric is kept.
        """
    def __str__(self, /) -> str: ...
    @staticmethod
    def _from_json(text: str) -> Card: ...
    @property
    def fabric(self, /) -> Fabric:
        """
        Its fabric.
        """
    @staticmethod
    def load(path: str | PathLike[str]) -> Card:
        """
        Reads a card's file, or the bundled card of that name.
        """
    @property
    def warnings(self, /) -> list[str]:
        """
        Readings that look like a slipped decimal point or a wrong unit.
        """

@final
class Cases:
    """
    A sweep.
    """
    def __len__(self, /) -> int: ...
    def __new__(cls, /, scene: Stated, varied: SupportsGetItem[int, tuple[str, SupportsGetItem[int, str]]], seeds: SupportsIndex | None) -> Cases: ...
    def description(self, /, index: SupportsIndex) -> str:
        """
        One, with all that its files hold.
        """
    def report(self, /, outcomes: SupportsGetItem[int, tuple[bool, str]], out: str | PathLike[str]) -> None:
        """
        Each outcome says whether its text is from `solve_case`, or is why there is none.
        """
    def run(self, /, out: str | PathLike[str], watch: Watch) -> None:
        """
        Solves them all here.
        """

@final
class Cloth:
    """
    A mesh, its fabric, and what is attached to it, in SI units.
    """
    def __new__(cls, /, name: str, mesh: Mesh, fabric: Fabric) -> Cloth: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Cloth: ...
    def bending(self, /, bending: str) -> Cloth:
        """
        Chooses a "plate" or a "hinge" on each edge.
        """
    def crease(self, /, vertices: Selection, angle: SupportsFloat | SupportsIndex) -> Cloth:
        """
        Sets the rest angle (rad) of the edges between some vertices.
        """
    def damping(self, /, time: SupportsFloat | SupportsIndex) -> Cloth:
        """
        Sets the time of its internal damping (s).
        """
    def drag(self, /, rate: SupportsFloat | SupportsIndex) -> Cloth:
        """
        Slows each vertex at this rate (1/s).
        """
    def force(self, /, force: Force) -> Cloth:
        """
        Adds a force on each of some vertices.
        """
    def friction(self, /, friction: SupportsFloat | SupportsIndex) -> Cloth:
        """
        Sets its coefficient of friction.
        """
    def handle(self, /, handle: Handle) -> Cloth:
        """
        Adds a handle.
        """
    def imperfection(self, /, amplitude: SupportsFloat | SupportsIndex, seed: SupportsIndex = 0, folds: SupportsIndex | None = None) -> Cloth:
        """
        Chooses among its stable states, by seeded waves of this amplitude (m) or by so many folds.
        """
    def layer(self, /, layer: SupportsIndex) -> Cloth:
        """
        Sets its layer. Higher is further out.
        """
    def line_load(self, /, load: Force) -> Cloth:
        """
        Adds a force per length on the edges between them.
        """
    def mass(self, /, vertices: Selection, mass: SupportsFloat | SupportsIndex) -> Cloth:
        """
        Adds a mass (kg) to each of some vertices.
        """
    def member(self, /, member: Member) -> Cloth:
        """
        Adds a cable, a batten or a sheet.
        """
    def membrane(self, /, membrane: str) -> Cloth:
        """
        Chooses "locking-free" or "constant-strain" triangles.
        """
    @staticmethod
    def of_springs(name: str, mesh: Mesh, lattice: Lattice) -> Cloth:
        """
        Masses and springs on a rectangle's grid.
        """
    def pin(self, /, pin: Pin) -> Cloth:
        """
        Adds a pin.
        """
    def pressure(self, /, pressure: SupportsFloat | SupportsIndex) -> Cloth:
        """
        Pushes each triangle along its normal (Pa).
        """
    def prestress(self, /, prestress: ArrayLike) -> Cloth:
        """
        Sets the force per width that it has along each yarn as it is given (N/m).
        """
    def refine(self, /, times: SupportsIndex) -> Cloth:
        """
        Cuts each triangle into four, so many times.
        """
    def rest(self, /, rest: str) -> Cloth:
        """
        Chooses the rest shape: "mesh", "unbent" or "uv".
        """
    @staticmethod
    def revolved(name: str, profile: ArrayLike, fabric: Fabric) -> Cloth:
        """
        The same for a surface of revolution, from rows of radius and height.
        """
    @staticmethod
    def sail(name: str, sail: Sail, fabric: Fabric) -> Cloth:
        """
        Of the panels that are cut from a design.
        """
    def seam(self, /, seam: Seam) -> Cloth:
        """
        Adds a seam.
        """
    def self_contact(self, /, self_contact: bool) -> Cloth:
        """
        Sets whether it touches itself.
        """
    @staticmethod
    def sewn(name: str, panels: SupportsGetItem[int, Panel], fabric: Fabric) -> Cloth:
        """
        Of flat panels, which seams join.
        """
    @staticmethod
    def shaped(name: str, shape: Shape, fabric: Fabric) -> Cloth:
        """
        A flat one whose mesh the engine chooses.
        """
    def spring(self, /, spring: Spring) -> Cloth:
        """
        Adds a spring.
        """
    def start(self, /, positions: ArrayLike) -> Cloth:
        """
        Starts from these positions of its vertices.
        """
    def start_velocities(self, /, velocities: ArrayLike) -> Cloth:
        """
        Starts with these velocities of its vertices.
        """
    def tear(self, /, strain: SupportsFloat | SupportsIndex) -> Cloth:
        """
        Sets the extension at which it tears.
        """
    def trailing_edge(self, /, vertices: Selection) -> Cloth:
        """
        States the side that the air leaves.
        """
    def untangle(self, /, untangle: bool) -> Cloth:
        """
        Repairs a start that intersects.
        """
    def warp(self, /, warp: ArrayLike) -> Cloth:
        """
        Sets the direction of the warp.
        """
    def weld(self, /, weld: bool) -> Cloth:
        """
        Joins vertices that coincide.
        """
    def wind(self, /, wind: Wind) -> Cloth:
        """
        Puts it in a wind.
        """
    def wrinkling(self, /, wrinkling: bool) -> Cloth:
        """
        Makes it bear no compression.
        """

@final
class Cusick:
    """
    Cusick's drape test. By default it has four specimens of 30 cm, on meshes that adapt.
    """
    def __new__(cls, /) -> Cusick: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Cusick: ...
    def _run(self, /, card: Card, out: str | PathLike[str], watch: Watch) -> None: ...
    def diameter(self, /, diameter: SupportsFloat | SupportsIndex) -> Cusick:
        """
        Sets the specimens' diameter (m).
        """
    def edge(self, /, edge: SupportsFloat | SupportsIndex) -> Cusick:
        """
        Chooses flat triangles with this edge (m).
        """
    def folds(self, /, count: SupportsIndex) -> Cusick:
        """
        Starts each from so many folds.
        """
    def seed(self, /, seed: SupportsIndex) -> Cusick:
        """
        Sets the first specimen's seed.
        """
    def specimens(self, /, count: SupportsIndex) -> Cusick:
        """
        Sets the number of specimens.
        """

@final
class Fabric:
    """
    A fabric's constants, in SI units. Pairs are (warp, weft).
    """
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Fabric: ...
    def bending_coupling(self, /, coupling: SupportsFloat | SupportsIndex) -> Fabric:
        """
        Couples their curvatures (N m).
        """
    def bending_curves(self, /, warp: ArrayLike, weft: ArrayLike) -> Fabric:
        """
        Gives each yarn its rows of curvature (1/m) and moment per width (N m/m).
        """
    def bending_friction(self, /, friction: ArrayLike) -> Fabric:
        """
        Sets the frictional moment per width along each yarn (N m/m).
        """
    @property
    def constants(self, /) -> dict[str, list[float]]:
        """
        Its constants by their keys in a card, each as one number or two.
        """
    def coupling(self, /, coupling: SupportsFloat | SupportsIndex) -> Fabric:
        """
        Couples the strains of warp and weft (N/m).
        """
    @staticmethod
    def isotropic(density: SupportsFloat | SupportsIndex, thickness: SupportsFloat | SupportsIndex, young: SupportsFloat | SupportsIndex, poisson: SupportsFloat | SupportsIndex) -> Fabric:
        """
        A plate, from its mass per area, thickness, Young's modulus and Poisson's ratio.
        """
    def jamming(self, /, angle: SupportsFloat | SupportsIndex) -> Fabric:
        """
        Sets the angle of shear at which the yarns jam (rad).
        """
    def limit(self, /, limit: ArrayLike) -> Fabric:
        """
        Sets the largest length ratio along each yarn.
        """
    @staticmethod
    def load(path: str | PathLike[str]) -> Fabric:
        """
        Reads a card's file, or the bundled card of that name.
        """
    def recovery(self, /, recovery: ArrayLike) -> Fabric:
        """
        Sets the share of the work of stretching each yarn that comes back.
        """
    def shear_curve(self, /, curve: ArrayLike) -> Fabric:
        """
        Gives it rows of shear angle (rad) and force per width (N/m).
        """
    def shear_friction(self, /, friction: SupportsFloat | SupportsIndex) -> Fabric:
        """
        Sets the force per width that friction adds to shear (N/m).
        """
    def shear_recovery(self, /, recovery: SupportsFloat | SupportsIndex) -> Fabric:
        """
        The same in shear.
        """
    def stretch_curves(self, /, warp: ArrayLike, weft: ArrayLike) -> Fabric:
        """
        Gives each yarn its rows of extension and force per width (N/m).
        """
    def twist(self, /, twist: SupportsFloat | SupportsIndex) -> Fabric:
        """
        Sets the twisting rigidity (N m).
        """
    @staticmethod
    def woven(density: SupportsFloat | SupportsIndex, thickness: SupportsFloat | SupportsIndex, stretch: ArrayLike, shear: SupportsFloat | SupportsIndex, bending: ArrayLike) -> Fabric:
        """
        From its mass per area, thickness, stiffness along the yarns and in shear, and bending rigidity.
        """

@final
class Fit:
    """
    Measurements, and the values of a card that may change to match them. Angles are to the warp (rad).
    """
    def __new__(cls, /) -> Fit: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Fit: ...
    def _run(self, /, card: Card, out: str | PathLike[str], watch: Watch) -> Card: ...
    def bending_length(self, /, angle: SupportsFloat | SupportsIndex, length: SupportsFloat | SupportsIndex) -> Fit:
        """
        Adds a bending length (m).
        """
    def drape(self, /, coefficient: SupportsFloat | SupportsIndex, test: Cusick) -> Fit:
        """
        Adds a drape coefficient, and how its test is run.
        """
    def tensile(self, /, angle: SupportsFloat | SupportsIndex, curve: ArrayLike) -> Fit:
        """
        Adds rows of extension and force per width (N/m).
        """
    def vary(self, /, key: str) -> Fit:
        """
        Frees a value by its key in a card, such as "bending" or "stretch.weft".
        """

@final
class Force:
    """
    A force of fixed direction on each selected vertex.
    """
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Force: ...
    @staticmethod
    def keyframed(vertices: Selection, keyframes: SupportsGetItem[int, tuple[SupportsFloat | SupportsIndex, ArrayLike]]) -> Force:
        """
        One that is linear between keys of time and force.
        """
    @staticmethod
    def steady(vertices: Selection, force: ArrayLike) -> Force:
        """
        One that never changes (N).
        """

@final
class Handle:
    """
    Takes hold of vertices wherever they are, moves them, and lets go.
    """
    def __new__(cls, /, name: str, vertices: Selection) -> Handle: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Handle: ...
    def grab(self, /, time: SupportsFloat | SupportsIndex) -> Handle:
        """
        Takes hold at this time (s), which may be infinite.
        """
    def keyframe(self, /, time: SupportsFloat | SupportsIndex, displacement: ArrayLike) -> Handle:
        """
        Is so far from where it took hold (m) at this time.
        """
    def release(self, /, time: SupportsFloat | SupportsIndex) -> Handle:
        """
        Lets go at this time.
        """

@final
class Lattice:
    """
    Equal masses (kg) on a grid, and the springs (N/m) between them.
    """
    def __new__(cls, /, mass: SupportsFloat | SupportsIndex, structural: SupportsFloat | SupportsIndex) -> Lattice: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Lattice: ...
    def bending(self, /, stiffness: SupportsFloat | SupportsIndex, reach: SupportsIndex) -> Lattice:
        """
        Adds springs to the nodes that are two or three away.
        """
    def damping(self, /, damping: SupportsFloat | SupportsIndex) -> Lattice:
        """
        Sets every spring's damper (N s/m).
        """
    def shear(self, /, stiffness: SupportsFloat | SupportsIndex) -> Lattice:
        """
        Adds springs along the diagonals.
        """
    def stiffening(self, /, stiffening: SupportsFloat | SupportsIndex) -> Lattice:
        """
        Sets every spring's stiffening.
        """
    def thickness(self, /, thickness: SupportsFloat | SupportsIndex) -> Lattice:
        """
        Sets the thickness in contact (m).
        """

@final
class Member:
    """
    A cable, a batten or a sheet.
    """
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Member: ...
    def anchor(self, /, point: ArrayLike) -> Member:
        """
        Carries it on to a fixed point.
        """
    @staticmethod
    def batten(name: str, vertices: Selection, rigidity: SupportsFloat | SupportsIndex) -> Member:
        """
        A straight batten along them, of this rigidity (N m²).
        """
    @staticmethod
    def cable(name: str, vertices: Selection) -> Member:
        """
        A cable or a tape along the selected edges.
        """
    def length(self, /, length: SupportsFloat | SupportsIndex) -> Member:
        """
        Sets the length that it is cut to (m).
        """
    def load(self, /, load: SupportsFloat | SupportsIndex) -> Member:
        """
        Keeps its tension at this, whatever its length (N).
        """
    @staticmethod
    def sheet(name: str, vertex: Selection, anchor: ArrayLike) -> Member:
        """
        A rope from one vertex to a fixed point.
        """
    def sliding(self, /, is_sliding: bool) -> Member:
        """
        Lets it slide in a pocket.
        """
    def stiffness(self, /, stiffness: SupportsFloat | SupportsIndex) -> Member:
        """
        Sets its tension over its strain (N).
        """
    def tension(self, /, tension: SupportsFloat | SupportsIndex) -> Member:
        """
        Cuts it to have this tension when it is as long as its line (N).
        """
    def weight(self, /, weight: SupportsFloat | SupportsIndex) -> Member:
        """
        Sets its mass per length (kg/m).
        """

@final
class Mesh:
    """
    Triangles, in metres.
    """
    def __new__(cls, /, positions: ArrayLike, triangles: ArrayLike) -> Mesh:
        """
        From n × 3 positions, and m × 3 indices that count from zero.
        """
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Mesh: ...
    @staticmethod
    def load(path: str | PathLike[str], unit: SupportsFloat | SupportsIndex = 1.0) -> Mesh:
        """
        Reads an OBJ, PLY or STL file, whose unit is so many metres.
        """
    @property
    def positions(self, /) -> list[list[float]]:
        """
        Its vertices.
        """
    @staticmethod
    def revolved(profile: ArrayLike, edge: SupportsFloat | SupportsIndex) -> Mesh:
        """
        A surface of revolution about y, from rows of radius and height.
        """
    @property
    def triangles(self, /) -> list[list[int]]:
        """
        Its triangles.
        """
    def with_uvs(self, /, uvs: ArrayLike) -> Mesh:
        """
        Gives each triangle's corners their places in a flat pattern, as m × 3 × 2.
        """

@final
class Obstacle:
    """
    A body that cloth cannot enter, in metres.
    """
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Obstacle: ...
    @staticmethod
    def capsule(start: ArrayLike, end: ArrayLike, radius: SupportsFloat | SupportsIndex) -> Obstacle:
        """
        A bar with round ends.
        """
    @staticmethod
    def cuboid(low: ArrayLike, high: ArrayLike) -> Obstacle:
        """
        A box along the axes.
        """
    @staticmethod
    def cylinder(start: ArrayLike, end: ArrayLike, radius: SupportsFloat | SupportsIndex) -> Obstacle:
        """
        A bar with flat ends.
        """
    def friction(self, /, friction: SupportsFloat | SupportsIndex) -> Obstacle:
        """
        Sets its coefficient of friction.
        """
    def keyframe(self, /, time: SupportsFloat | SupportsIndex, displacement: ArrayLike, turn: ArrayLike) -> Obstacle:
        """
        At this time it is turned, about an axis whose length is the angle, and then displaced.
        """
    @staticmethod
    def mesh(mesh: Mesh) -> Obstacle:
        """
        Triangles. A closed mesh is solid.
        """
    def name(self, /, name: str) -> Obstacle:
        """
        Names it in reports and probes.
        """
    def pivot(self, /, pivot: ArrayLike) -> Obstacle:
        """
        Sets the point that it turns about.
        """
    @staticmethod
    def plane(point: ArrayLike, normal: ArrayLike) -> Obstacle:
        """
        Everything behind a plane.
        """
    def pose(self, /, time: SupportsFloat | SupportsIndex, positions: ArrayLike) -> Obstacle:
        """
        At this time its mesh's vertices are at these positions.
        """
    @staticmethod
    def sphere(center: ArrayLike, radius: SupportsFloat | SupportsIndex) -> Obstacle:
        """
        A ball.
        """

@final
class Output:
    """
    What a run writes into its folder besides its results.
    """
    def __new__(cls, /) -> Output: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Output: ...
    def every(self, /, steps: SupportsIndex) -> Output:
        """
        Sets the steps between frames.
        """
    def export(self, /, format: str) -> Output:
        """
        Adds the last state as "vtu", "glb" or "hessian".
        """
    def frames(self, /, format: str) -> Output:
        """
        Adds frames as "obj", "vtu" or "pc2".
        """
    def sections(self, /, heights: ArrayLike, mast: ArrayLike) -> Output:
        """
        Cuts each cloth at these shares of its height.
        """

@final
class Panel:
    """
    One flat part of a sewing pattern.
    """
    def __new__(cls, /, name: str, shape: Shape) -> Panel: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Panel: ...
    def fabric(self, /, fabric: Fabric) -> Panel:
        """
        Gives it a fabric of its own.
        """
    def grain(self, /, angle: SupportsFloat | SupportsIndex) -> Panel:
        """
        Turns its warp (rad).
        """
    def line(self, /, name: str, points: ArrayLike) -> Panel:
        """
        Names a line inside it.
        """
    def side(self, /, name: str, corners: ArrayLike) -> Panel:
        """
        Names the side between two of its corners.
        """

@final
class Pin:
    """
    Holds vertices in place, or moves them.
    """
    def __new__(cls, /, vertices: Selection) -> Pin: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Pin: ...
    def axes(self, /, axes: str) -> Pin:
        """
        Holds only some of x, y and z.
        """
    def clamp(self, /, clamp: bool) -> Pin:
        """
        Also holds the slope across the boundary.
        """
    def displacement(self, /, displacement: ArrayLike) -> Pin:
        """
        Moves it steadily, by so much at the end (m).
        """
    def name(self, /, name: str) -> Pin:
        """
        Names it among the supports.
        """
    def turn(self, /, turn: ArrayLike) -> Pin:
        """
        Turns it steadily, about an axis whose length is the angle.
        """

@final
class Probe:
    """
    A quantity to follow. A vector gives a reading for each axis, such as "tip_x".
    """
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Probe: ...
    @staticmethod
    def air(name: str, load: str) -> Probe:
        """
        One of the wind's loads, such as "side_force".
        """
    def axes(self, /, axes: str) -> Probe:
        """
        Reads only some of x, y and z.
        """
    @staticmethod
    def center_of_mass(name: str) -> Probe:
        """
        The centre of mass.
        """
    def cloth(self, /, name: str) -> Probe:
        """
        Measures only this cloth.
        """
    @staticmethod
    def energy(name: str, column: str) -> Probe:
        """
        A column of the energy's table, such as "bending".
        """
    @staticmethod
    def member(name: str, member: str) -> Probe:
        """
        The greatest force in a member.
        """
    @staticmethod
    def peak_displacement(name: str) -> Probe:
        """
        The farthest that any cloth has moved.
        """
    @staticmethod
    def peak_stress(name: str) -> Probe:
        """
        The greatest principal force per width.
        """
    @staticmethod
    def point(name: str, point: ArrayLike) -> Probe:
        """
        The position of the material that rests nearest to a point.
        """
    @staticmethod
    def reaction(name: str, of: str | None = None) -> Probe:
        """
        The force of a support or an obstacle, or else of all the supports.
        """
    @staticmethod
    def shadow(name: str, direction: ArrayLike) -> Probe:
        """
        The area of the shadow along a direction.
        """
    @staticmethod
    def side(name: str, side: str, reading: str) -> Probe:
        """
        A side, such as "hem": its "mean", "lowest" or "highest" position, or its "length".
        """
    @staticmethod
    def vertex(name: str, vertex: SupportsIndex) -> Probe:
        """
        The position of a vertex.
        """
    @staticmethod
    def yarn_strain(name: str) -> Probe:
        """
        The largest extension of a yarn.
        """

@final
class Sail:
    """
    A sail's design, in metres and radians.
    """
    def __new__(cls, /, luff: SupportsFloat | SupportsIndex, foot: SupportsFloat | SupportsIndex) -> Sail: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Sail: ...
    def battens(self, /, battens: ArrayLike) -> Sail:
        """
        Puts seams for battens at these shares of the luff.
        """
    def edge(self, /, edge: SupportsFloat | SupportsIndex) -> Sail:
        """
        Sets the length of the mesh's edges.
        """
    def head(self, /, head: SupportsFloat | SupportsIndex) -> Sail:
        """
        Sets the head's width.
        """
    def leech(self, /, leech: SupportsFloat | SupportsIndex) -> Sail:
        """
        Sets the distance from the clew to the top of the luff.
        """
    def mirrored(self, /, is_mirrored: bool) -> Sail:
        """
        Puts it on the other tack.
        """
    def panels(self, /, panels: SupportsIndex) -> Sail:
        """
        Sets about how many panels it has.
        """
    def place(self, /, tack: ArrayLike, rake: SupportsFloat | SupportsIndex, angle: SupportsFloat | SupportsIndex) -> Sail:
        """
        Places its tack, leans it aft, and turns it to leeward.
        """
    def rounds(self, /, rounds: ArrayLike) -> Sail:
        """
        Sets how far the luff, the foot and the leech stand out.
        """
    def section(self, /, height: SupportsFloat | SupportsIndex, camber: SupportsFloat | SupportsIndex, draft: SupportsFloat | SupportsIndex, twist: SupportsFloat | SupportsIndex) -> Sail:
        """
        Adds the section at a share of the luff.
        """

@final
class Scene:
    """
    All that a scene file can state, under the Earth's gravity with y up. It is checked when it is solved.
    """
    def __new__(cls, /, name: str = "scene", settings: Settings | None = None) -> Scene: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Scene: ...
    def cloth(self, /, cloth: Cloth) -> Scene:
        """
        Adds a cloth.
        """
    def gravity(self, /, gravity: ArrayLike) -> Scene:
        """
        Sets gravity (m/s²).
        """
    @staticmethod
    def load(path: str | PathLike[str]) -> Scene:
        """
        Reads a scene file and all that it names, so that it can be added to or sent elsewhere.
        """
    def obstacle(self, /, obstacle: Obstacle) -> Scene:
        """
        Adds an obstacle.
        """
    def output(self, /, output: Output) -> Scene:
        """
        Sets what a run writes besides its results.
        """
    def probe(self, /, probe: Probe) -> Scene:
        """
        Adds a probe.
        """
    def settings(self, /, settings: Settings) -> Scene:
        """
        Replaces the settings.
        """

@final
class Seam:
    """
    Joins lips, each of which is a list of sides such as "front.left". They run in the "same" or the "opposite" direction.
    """
    def __new__(cls, /, lips: SupportsGetItem[int, SupportsGetItem[int, str]], direction: str) -> Seam: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Seam: ...
    def angle(self, /, angle: SupportsFloat | SupportsIndex) -> Seam:
        """
        Sets its angle at rest (rad).
        """
    def stiffness(self, /, stiffness: SupportsFloat | SupportsIndex) -> Seam:
        """
        Sets its stiffness against folding (N).
        """
    def weight(self, /, weight: SupportsFloat | SupportsIndex) -> Seam:
        """
        Sets its mass per length (kg/m).
        """

@final
class Selection:
    """
    Some vertices, chosen where they rest.
    """
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Selection: ...
    @staticmethod
    def box(low: ArrayLike, high: ArrayLike) -> Selection:
        """
        Those in or on the box with these opposite corners.
        """
    @staticmethod
    def line(start: ArrayLike, end: ArrayLike) -> Selection:
        """
        Those on a straight line.
        """
    @staticmethod
    def nearest(point: ArrayLike) -> Selection:
        """
        The one that is nearest to a point.
        """
    @staticmethod
    def side(name: str) -> Selection:
        """
        Those on the panels' sides of this name.
        """
    @staticmethod
    def sphere(center: ArrayLike, radius: SupportsFloat | SupportsIndex) -> Selection:
        """
        Those in or on a sphere.
        """
    @staticmethod
    def vertices(indices: ArrayLike) -> Selection:
        """
        By index, from zero.
        """

@final
class Settings:
    """
    What to solve for, and how closely.
    """
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Settings: ...
    @staticmethod
    def dynamic(dt: SupportsFloat | SupportsIndex, duration: SupportsFloat | SupportsIndex) -> Settings:
        """
        A motion (s).
        """
    @staticmethod
    def equilibrium() -> Settings:
        """
        A stable equilibrium.
        """
    def integrator(self, /, integrator: str) -> Settings:
        """
        Chooses "backward-euler", "bdf2" or "newmark".
        """
    def linear_solver(self, /, solver: str) -> Settings:
        """
        Chooses "cholesky", "block-jacobi" or "direct".
        """
    @staticmethod
    def load_steps(steps: SupportsIndex) -> Settings:
        """
        The same, under loads that rise in so many steps.
        """
    def max_iterations(self, /, count: SupportsIndex) -> Settings:
        """
        Sets the iterations before a step is cut in two.
        """
    def max_unknowns(self, /, count: SupportsIndex) -> Settings:
        """
        Sets the most unknowns that a mesh may be cut to.
        """
    def seeds(self, /, count: SupportsIndex) -> Settings:
        """
        Solves from so many imperfections.
        """
    def shape_error(self, /, error: SupportsFloat | SupportsIndex) -> Settings:
        """
        Adapts the mesh until the shape errs by less than this (m).
        """
    def step_error(self, /, error: SupportsFloat | SupportsIndex) -> Settings:
        """
        Cuts steps into parts that each err by less than this (m).
        """
    def tolerance(self, /, tolerance: SupportsFloat | SupportsIndex) -> Settings:
        """
        Sets the residual, as a share of the loads and reactions.
        """

@final
class Shape:
    """
    A flat region to be meshed. It lies in the plane of x and z unless it is placed.
    """
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Shape: ...
    @staticmethod
    def cells(size: ArrayLike, cells: ArrayLike) -> Shape:
        """
        A rectangle's grid.
        """
    @staticmethod
    def disc(radius: SupportsFloat | SupportsIndex, edge: SupportsFloat | SupportsIndex) -> Shape:
        """
        About the origin.
        """
    def grid(self, /, warp: ArrayLike) -> Shape:
        """
        Lays squares along the warp wherever they fit.
        """
    def guide(self, /, points: ArrayLike, edge: SupportsFloat | SupportsIndex) -> Shape:
        """
        Makes the mesh follow a line, with edges of this length.
        """
    def hole(self, /, corners: ArrayLike) -> Shape:
        """
        Cuts a polygon out of it.
        """
    def mesh(self, /) -> Mesh:
        """
        Its triangles.
        """
    def place(self, /, origin: ArrayLike, axes: ArrayLike) -> Shape:
        """
        Puts its origin and its two axes in space.
        """
    @staticmethod
    def polygon(corners: ArrayLike, edge: SupportsFloat | SupportsIndex | None = None) -> Shape:
        """
        With no edge, the engine chooses the mesh.
        """
    @staticmethod
    def rectangle(size: ArrayLike, edge: SupportsFloat | SupportsIndex) -> Shape:
        """
        With a corner at the origin, and triangles of about this edge.
        """
    def seed(self, /, seed: SupportsIndex) -> Shape:
        """
        Chooses among irregular meshes.
        """
    def wrap(self, /, radius: SupportsFloat | SupportsIndex) -> Shape:
        """
        Bends it round a cylinder of this radius.
        """

@final
class Solution:
    """
    A solve, as far as it came.
    """
    def check(self, /) -> None:
        """
        Raises its failure, if it has one.
        """
    def energy(self, /) -> list[tuple[str, list[float]]]: ...
    def force(self, /, name: str) -> list[list[float]] | None: ...
    def pack(self, /) -> bytes: ...
    def probes(self, /) -> list[tuple[str, list[float]]]: ...
    def sensitivities(self, /, shape: tuple[str, ArrayLike] | None) -> str:
        """
        As JSON: those of the probes, or else of a function of a cloth's shape with this gradient.
        """
    def state(self, /) -> State: ...
    def summary(self, /) -> str: ...
    def times(self, /) -> list[float]: ...
    def trace(self, /) -> list[tuple[str, list[float]]]: ...
    @staticmethod
    def unpack(bytes: bytes) -> Solution: ...
    def write(self, /, out: str | PathLike[str]) -> None: ...

@final
class Spring:
    """
    A spring, which is slack where its ends rest unless it is given a length.
    """
    def __new__(cls, /, ends: ArrayLike, stiffness: SupportsFloat | SupportsIndex) -> Spring: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Spring: ...
    @staticmethod
    def across(vertices: Selection, cloth: str, others: Selection, stiffness: SupportsFloat | SupportsIndex) -> Spring:
        """
        One from each selected vertex to the nearest of the others, which are of the named cloth.
        """
    @staticmethod
    def anchored(vertices: Selection, anchor: ArrayLike, stiffness: SupportsFloat | SupportsIndex) -> Spring:
        """
        One from each selected vertex to a fixed point.
        """
    def cable(self, /, is_cable: bool) -> Spring:
        """
        Makes it never push.
        """
    def damping(self, /, damping: SupportsFloat | SupportsIndex) -> Spring:
        """
        Adds a damper (N s/m).
        """
    def length(self, /, length: SupportsFloat | SupportsIndex) -> Spring:
        """
        Sets the length at rest (m).
        """
    def stiffening(self, /, stiffening: SupportsFloat | SupportsIndex) -> Spring:
        """
        Multiplies the tension by one plus this times the square of the strain.
        """
    def tear(self, /, strain: SupportsFloat | SupportsIndex) -> Spring:
        """
        Sets the strain at which it breaks.
        """

@final
class State:
    """
    The cloths at one moment.
    """
    def cloths(self, /) -> list[str]: ...
    def energies(self, /) -> list[tuple[str, float]]: ...
    def field(self, /, cloth: str, is_fine: bool, name: str) -> tuple[bytearray, int]:
        """
        Its rows, and their width.
        """
    @staticmethod
    def field_names() -> list[str]: ...
    def forces(self, /) -> list[tuple[str, list[float]]]:
        """
        Of the supports, and then of the obstacles.
        """
    def hessian(self, /) -> tuple[bytearray, bytearray, bytearray]:
        """
        By columns: the values, their rows, and where each column starts.
        """
    def time(self, /) -> float: ...
    def triangles(self, /, cloth: str, is_fine: bool) -> bytearray: ...

@final
class Stated:
    """
    A scene's values, from a file or a dict, before what they name is read.
    """
    def __new__(cls, /, path: str | PathLike[str], json: str | None, overrides: SupportsGetItem[int, str]) -> Stated:
        """
        `json` stands for the file's contents, if it is given.
        """
    def build(self, /, watch: Watch) -> Built: ...
    def describe(self, /) -> Scene: ...

@final
class Stepper:
    """
    A solve whose steps the caller takes.
    """
    def move_handle(self, /, name: str, displacement: ArrayLike) -> None: ...
    def release_handle(self, /, name: str) -> None: ...
    def state(self, /) -> State: ...
    def step(self, /, watch: Watch) -> bool: ...
    def trace(self, /) -> list[tuple[str, list[float]]]: ...
    def warnings(self, /) -> list[str]: ...

@final
class Strip:
    """
    A tensile test in jaws, out to a load and back. By default it is KES's.
    """
    def __new__(cls, /) -> Strip: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Strip: ...
    def _run(self, /, card: Card, angles: SupportsGetItem[int, SupportsFloat | SupportsIndex], out: str | PathLike[str], watch: Watch) -> None: ...
    def cycles(self, /, count: SupportsIndex) -> Strip:
        """
        Sets the number of cycles.
        """
    def load(self, /, load: SupportsFloat | SupportsIndex) -> Strip:
        """
        Sets the greatest force per width (N/m).
        """
    def size(self, /, length: SupportsFloat | SupportsIndex, width: SupportsFloat | SupportsIndex) -> Strip:
        """
        Sets the length between the jaws, and the width (m).
        """

@final
class Watch:
    """
    The threads to work on, and a function that is shown the steps done and a message.
    """
    def __new__(cls, /, threads: SupportsIndex, show: Any | None) -> Watch: ...

@final
class Wind:
    """
    Moving air, from its velocity (m/s).
    """
    def __new__(cls, /, velocity: ArrayLike) -> Wind: ...
    def __reduce__(self, /) -> tuple[Any, tuple[str]]: ...
    @staticmethod
    def _from_json(text: str) -> Wind: ...
    def boat(self, /, speed: SupportsFloat | SupportsIndex, heading: ArrayLike) -> Wind:
        """
        Moves the scene through it.
        """
    def cells(self, /, cells: ArrayLike) -> Wind:
        """
        Sets the lattice's cells along the chord and the span.
        """
    def coefficients(self, /, coefficients: ArrayLike) -> Wind:
        """
        Sets the drag coefficients across the cloth and along it.
        """
    def density(self, /, density: SupportsFloat | SupportsIndex) -> Wind:
        """
        Sets the air's density (kg/m³).
        """
    def gusts(self, /, strength: SupportsFloat | SupportsIndex, period: SupportsFloat | SupportsIndex, seed: SupportsIndex) -> Wind:
        """
        Adds gusts of this speed (m/s) and period (s).
        """
    def mirror(self, /, point: ArrayLike, normal: ArrayLike) -> Wind:
        """
        Adds a plane that the air does not cross.
        """
    def model(self, /, model: str) -> Wind:
        """
        Chooses "drag" or "vortex-lattice".
        """
    def profile(self, /, height: SupportsFloat | SupportsIndex, exponent: SupportsFloat | SupportsIndex, twist: SupportsFloat | SupportsIndex) -> Wind:
        """
        Makes it grow and turn with the height.
        """

def bench(test: str, card: Card, angles: SupportsGetItem[int, SupportsFloat | SupportsIndex], out: str | PathLike[str], watch: Watch) -> None:
    """
    One of the tests that have no options.
    """

def fit_readings(path: str | PathLike[str], out: str | PathLike[str], watch: Watch) -> Card:
    """
    Fits a card to a U3M file's raw readings.
    """

def main(arguments: SupportsGetItem[int, str]) -> int:
    """
    Runs the command, and returns its exit status.
    """

def refine(scene: Built, is_of_time: bool, levels: SupportsIndex | None, tolerance: SupportsFloat | SupportsIndex | None, out: str | PathLike[str], watch: Watch) -> None:
    """
    Refines the mesh or the time step.
    """

def solve_case(description: str, watch: Watch) -> str:
    """
    The outcome of a case's description.
    """

def study_solver(scene: Built, out: str | PathLike[str], watch: Watch) -> None:
    """
    Compares the solvers.
    """
