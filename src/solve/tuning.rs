//! Every number by which the stages of a solve are steered. None is of the physics: each changes how long a solve takes and which of its
//! equilibria it finds, but not the tolerance that it meets.

use crate::numerics::newton::Goal;

/// Declares each group's struct, and the fields' values, at once.
macro_rules! tuning {
    ($($(#[$about:meta])* $group:ident: $Group:ident { $($(#[$doc:meta])* $field:ident: $Type:ty = $value:expr,)* })*) => {
        pub struct Tuning {
            $($(#[$about])* pub $group: $Group,)*
        }

        $($(#[$about])* pub struct $Group {
            $($(#[$doc])* pub $field: $Type,)*
        })*

        pub const TUNING: Tuning = Tuning { $($group: $Group { $($field: $value,)* },)* };
    };
}

tuning! {
    /// The predictor, which brings the supports to their places.
    prediction: Prediction {
        /// The most partial moves that bring pins and obstacles to their places in one step. Each gains about a thickness
        /// at least, and a longer way is done sooner in smaller steps.
        max_pushes: usize = 200,
        /// A partial move goes this share of the way to the first impact, which brings the pair within its barrier's range.
        toward_impact: f64 = 0.8,
        /// After each partial move, the cloth only has to get out of the way, which the first two iterations do.
        yielding: Goal = Goal { tolerance: 1e-2, max_iterations: 2, stable: false },
        /// Cloth that is squeezed to this share of its range bears a billion times its own weight, so it cannot yield.
        trapped: f64 = 1e-3,
        /// Cloth that has not yet buckled responds by strain, not by turning. Cubic triangles that are crushed by more than this crumple
        /// at the pins, and stay so.
        first_reach: f64 = 0.05,
        /// Obstacles and pins move along straight lines in a solve. This is the most that they may turn (rad): the chord is
        /// then 0.5 % of the radius inside the arc.
        max_turn: f64 = 0.2,
        /// The longest detour between keyframes that may be cut short, as a share of the cloth's size. It is less than a
        /// usual edge.
        max_detour: f64 = 0.01,
    }
    /// One search for a minimum.
    descent: Descent {
        /// The limit on extension is put back once this many iterates in a row are past it. A long turn overshoots it for
        /// about a dozen, and a limit that really acts wastes this many.
        past_limit: usize = 20,
        /// Cloth that starts past its limit is solved this far with each floor of the barrier.
        entering: Goal = Goal { tolerance: 1e-2, max_iterations: 10, stable: false },
        /// The first floor, as a share of the barrier's range. Its parabola is about ten times as stiff as the yarns.
        first_floor: f64 = 0.8,
        /// The floor is halved at most so often. The last bears a million times the yarns' own force at the limit.
        max_entries: i32 = 10,
    }
    /// When a static search is going round in circles.
    stall: Stall {
        /// The search is judged after each lap of this many iterations. A fold forms in a few dozen.
        lap: usize = 50,
        /// A search is judged by its last few laps, which must hold several turns of a cycle.
        laps: usize = 3,
        /// A search is getting somewhere if its net move is this share of its path. A random walk of that length has about half
        /// as much.
        headway: f64 = 0.15,
        /// A net move of less than this (rad) is none.
        still: f64 = 1e-8,
        /// A search is also getting somewhere if its least residual has fallen to this share.
        gain: f64 = 0.5,
        /// Without air, a search is also getting somewhere while the energy falls by this share of the loads' work over the cloth's size, which is
        /// the default tolerance.
        descent: f64 = 1e-6,
    }
    /// The repair of a start that intersects.
    untangling: Untangling {
        /// A push's spring, over the stand-in's stiffness. A stage then leaves about a tenth of what it asks for.
        spring: f64 = 30.0,
        /// A stage asks for at most this many mean edges, since the nearest way out changes over that.
        stride: f64 = 1.0,
        /// Each stage pushes lines of crossing this much further than the last.
        bolder: f64 = 1.3,
        /// Untangling is given up after this many stages that have not left fewer crossings than ever.
        patience: usize = 25,
        /// The most stages, which only caps the loop.
        max_stages: usize = 200,
        /// A stage is solved roughly, since the next corrects what it leaves.
        stage: Goal = Goal { tolerance: 0.05, max_iterations: 8, stable: false },
    }
    /// The drawing together of seams.
    sewing: Sewing {
        /// The greatest pull per length of lip while lips are led, over the stand-in's stiffness. It must not stretch the
        /// cloth, which would only follow a detour that is too long.
        leading_pull: f64 = 0.02,
        /// The greatest pull while seams are closed. It can stretch the stand-in to twice its length, as a tight garment may need.
        closing_pull: f64 = 3.0,
        /// The greatest pull while the waist is lifted. It stretches the stand-in by a fifth at most, so that it stops at the crotch.
        lifting_pull: f64 = 0.25,
        /// From one stage to the next, the drag changes by at most this factor.
        most_easing: f64 = 2.0,
        /// The first pull per length of lip, over the stand-in's stiffness: it stretches that by about 1 %.
        first_pull: f64 = 0.01,
        /// How far a stage should move a vertex, in the stand-in's scale. Longer stages let lips jump to the wrong side of a limb.
        stride: f64 = 1.0,
        /// A thread that is longer than this many strides pulls with a steady force.
        reach: f64 = 2.0,
        /// The drag may fall to this share of what lets all the threads together move the panels a stride, so that the last
        /// few can still move them.
        thinnest: f64 = 1.0 / 16.0,
        /// The threads have stopped if a stage closes less than this share of what it would have with nothing in the way.
        slow: f64 = 0.1,
        /// The threads are given up after they have stopped in this many stages at the greatest pull.
        patience: usize = 5,
        /// The stages in which cloth that a lift has bunched up falls clear of the waist.
        letting_down: usize = 8,
        /// At a cell for each stage, a phase of this many goes several times round the largest stand-in, so it only caps the loop.
        max_stages: usize = 500,
        /// Only the last shape matters, so a stage is solved roughly.
        stage: Goal = Goal { tolerance: 0.05, max_iterations: 10, stable: false },
        /// Lips have met when they are within this share of the least gap that contact keeps round them.
        met: f64 = 0.02,
        /// Lips that can come no nearer, as in a narrow gap, are still welded if they are within this share of a stride.
        welded: f64 = 0.05,
        /// A vertex has been led or lifted when it is within this share of the stand-in's scale.
        arrived: f64 = 0.5,
        /// A guide pulls this many times as hard as a stitch, so that a lip goes round an obstacle and is not pressed into it.
        guiding: f64 = 2.0,
    }
    /// What follows sewing, and parts what starts too close.
    easing: Easing {
        /// While a start is eased, the barriers' ranges are this much longer. A gap settles about 1 % inside its range, so
        /// the true barrier then has no force.
        range_factor: f64 = 1.02,
        /// Sewn panels start this share of their thickness out of place: far above rounding, and too little to see.
        ruffle: f64 = 1e-3,
        /// Cloth that a motion's supports will push starts this share out of place, which stores no energy to speak of.
        seed: f64 = 1e-6,
        /// Cloth that sheds the stand-in's strain is tied by springs, so that moving it by this share of its size takes its
        /// own weight. Looser ties would let it slide along the body before it grips.
        tie_length: f64 = 1e-3,
        /// Easing only prepares a start, so three digits do, and whatever a hundred iterations leave goes to the first
        /// step.
        parting: Goal = Goal { tolerance: 1e-3, max_iterations: 100, stable: false },
        /// Cloth sheds the stand-in's strain only roughly, and the first step finishes what is left.
        shedding: Goal = Goal { tolerance: 0.05, max_iterations: 100, stable: false },
        /// Panels that were placed in one plane must buckle out of it.
        welding: Goal = Goal { tolerance: 1e-3, max_iterations: 200, stable: true },
    }
    /// The path to an equilibrium before friction acts.
    direct: Direct {
        /// Cloth that is imperfect or lightened only has to find its way into a basin. A tighter solve would be thrown away.
        rough_tolerance: f64 = 1e-2,
        /// Under its first load a cloth is about so many bending lengths wide, at which it has only just buckled.
        first_width: f64 = 12.0,
        /// The most stages with a share of the loads.
        most_lightened: f64 = 2.0,
        /// The most iterations of a stage with a share of the loads.
        lightened_iterations: usize = 30,
        /// The smoothing of wrinkles is divided by about this from one stage to the next.
        sharpening: f64 = 2.5,
        /// A solve from an earlier equilibrium begins with this factor on that smoothing.
        warm_smoothing: f64 = 3.0,
        /// A stage with more smoothing than the last only has to come near its equilibrium.
        smoothed: Goal = Goal { tolerance: 1e-2, max_iterations: 60, stable: false },
    }
    /// The path to an equilibrium with friction.
    settling: Settling {
        /// From one stage to the next, the drag is divided by at least this.
        least_easing: f64 = 0.5,
        /// From one stage to the next, the drag is divided by at most this. A stage that fails is tried again with this many times the drag.
        most_easing: f64 = 4.0,
        /// The drag is dropped when it bears less than this share of the loads. What is left to move is then mostly within
        /// the elastic slip.
        at_rest: f64 = 1e-3,
        /// A stage's residual should also be below this many times the path's tolerance of the drag, so that it is the drag and not the error
        /// that sets the pace.
        of_drag: f64 = 10.0,
        /// Cloth is under stress if that leaves this share of the loads unbalanced.
        stressed: f64 = 0.05,
        /// Cloth that was at rest on another mesh has not far to go, and starts with this share of the drag.
        warm_drag: f64 = 1.0 / 16.0,
        /// The most iterations of a stage with drag. Folds that creep gain more from a new stage, with fresh
        /// normal forces and a drag that suits their pace, than from a long search. So a stage ends where it has got to.
        stage_iterations: usize = 15,
        /// The most iterations of a stage without drag.
        last_stage_iterations: usize = 30,
        /// The most iterations of the first stage of a start that is under stress. Until it has converged, its friction may be far
        /// from the truth, and to keep such an iterate's slip would walk a tight band off its limb.
        first_stage_iterations: usize = 200,
        /// A move of the supports that sends the cloth this many strides has made it slide, and is made again in stages.
        slip: f64 = 3.0,
        /// Stiff modes settle in the first few iterations, and only they can close a tight band on a limb.
        grip_iterations: usize = 30,
        /// At the default stride, this many stages go a hundred times the cloth's size, so it only caps the loop.
        max_stages: usize = 2000,
        /// After this many stages have failed, drag is not what they lack.
        max_setbacks: usize = 20,
    }
    /// The control of a motion's steps, and the estimate of its error.
    motion: Motion {
        /// The default error is this share of the cloth's size.
        of_size: f64 = 0.01,
        /// A part's own error in position may then be this share of the size. Most parts have much less, and errors of both signs cancel.
        position: f64 = 2.5e-4,
        /// A part may then lose or make this share of the energy. BDF2 takes about 60 such parts to a period, and is 0.4 % slow.
        energy: f64 = 8e-5,
        /// A part that no result is read from is solved until Newton's step is worth this share of that.
        unsolved: f64 = 0.15,
        /// For its energy, a part is no shorter than this share of the time to fall by the cloth's size. What rings faster is too small to see, and is damped.
        of_fall: f64 = 0.008,
        /// A part may always be as short as this share of a step, since what is sampled so closely is meant to be seen.
        of_step: f64 = 0.25,
        /// However small an error is asked for, a landing's parts are at least this share of the default's. Shorter ones would bounce off the barrier.
        least_landing: f64 = 0.25,
        /// A part aims at this share of the length that would just do, which keeps it from being refused.
        margin: f64 = 0.85,
        /// A part that is too long is divided by at most this, since an error far past its bound says little.
        most_shortening: f64 = 8.0,
        /// Cloth that is all but at rest is taken to have its loads' work over this share of its size.
        stirred: f64 = 1e-4,
        /// A part has an impact if the change in its contact forces is worth this share of the energy.
        jolt: f64 = 1e-3,
        /// A part makes energy if it gains this share, or leaves the whole motion with that much more than it was given. Less is the swing of a
        /// second-order method's error, which comes back.
        gain: f64 = 2e-3,
        /// Backward Euler takes this share of a part that made energy, and the stated method goes on from there. All of it would lose too much.
        retaken: f64 = 0.25,
        /// Backward Euler too can make energy where cloth buckles, and its step is then cut into at most this many parts.
        gain_parts: usize = 16,
        /// A motion has blown up if it has made this share of its energy all the same.
        blown_up: f64 = 0.1,
        /// The motion that checks another aims at this many times its error.
        check: f64 = 3.0,
        /// The estimate is this share of the distance between the two. It would be a third for an error of second order, and all of it for one of first.
        of_distance: f64 = 0.6,
        /// Two motions that are this share of the cloth's size and its way apart have gone different ways.
        parted: f64 = 0.1,
    }
    /// The meshes of a motion.
    following: Following {
        /// The mesh is judged after each such share of the time to fall by the cloth's size.
        interval: f64 = 0.05,
        /// The indicators may sum to this share of the force times the error. A third of it would triple the time, and take a third off the error.
        share: f64 = 0.15,
        /// A facet is to turn by about this much against the next (rad).
        turn: f64 = 0.5,
        /// A mesh is cut once this share of its area turns by √2 times as much as a facet is to.
        sharp: f64 = 0.01,
        /// A new mesh aims at this share of the indicators that are allowed, so that it lasts.
        aim: f64 = 0.4,
        /// A new mesh has at most this many times the triangles of the last. A coarse mesh only hints at where the finest detail is.
        most_growth: f64 = 3.0,
        /// By default a mesh has at most this many times the triangles that follow a drape's folds. Past that, it is the steps or chaos that leave the error.
        most_triangles: f64 = 3.0,
        /// A new mesh costs about ten iterations, so a finer one must have grown by this factor.
        least_growth: f64 = 1.1,
        /// A coarser mesh is taken only if it has shrunk by this factor.
        shrinking: f64 = 0.6,
        /// The motion that checks another starts with edges that are this many times as long.
        check_edge: f64 = 1.6,
        /// A new mesh is balanced as in a step of this share of the time to fall.
        instant: f64 = 0.02,
        /// How far a new mesh is balanced.
        balancing: Goal = Goal { tolerance: 1e-2, max_iterations: 15, stable: false },
    }
    /// The way through a snap.
    snapping: Snapping {
        /// The way is taken in so many equal strides.
        points: usize = 24,
        /// The spring is this many times as stiff as the cloth has been, on the mean. It must outdo the steepest fall of the load.
        stiffness: f64 = 100.0,
        /// How far each stride is solved.
        goal: Goal = Goal { tolerance: 1e-4, max_iterations: 60, stable: false },
    }
    /// Tears between the parts of a time step.
    tearing: Tearing {
        /// A part of a step is taken again, in halves, if it ends with more than this many times the strain of tearing.
        /// That bounds the error in the load at which cloth tears.
        overshoot: f64 = 1.1,
        /// To meet that strain, a step is cut into this many parts at most. A running crack would otherwise take ever shorter ones.
        tearing_parts: usize = 64,
        /// As a tear opens only its lips move, which takes a few iterations. The next step finishes what is left.
        opening_iterations: usize = 50,
    }
    /// The sequence of meshes, and the estimate of its error.
    meshes: Meshes {
        /// Where pins wrinkle a cloth, its edges are from this share of its wrinkles' wavelength to √2 times that. Larger triangles favour longer waves.
        of_wavelength: f64 = 0.3,
        /// For the sake of wrinkles, no edge is shorter than this share of the cloth's size.
        finest_for_wrinkles: f64 = 1.0 / 60.0,
        /// The default shape error is this share of how far the cloth has moved, so that shallow wrinkles are resolved too.
        of_motion: f64 = 0.25,
        /// The default shape error is at least this share of the cloth's size.
        least_of_size: f64 = 0.001,
        /// The default shape error is at most this share of the cloth's size. Folds slide by about that much at no cost of energy.
        most_of_size: f64 = 0.006,
        /// The default shape error is below this share of the bending length, which keeps the folds of a large cloth in their places.
        of_bending_length: f64 = 0.5,
        /// The factor by which the error falls from one mesh to the next is taken to be at least this.
        least_contraction: f64 = 0.05,
        /// Below this, the factor by which the error falls is believed only as far as the changes of the shape have shrunk too.
        usual_contraction: f64 = 0.3,
        /// A first change below this share of the cloth's distance from rest shows that the error already falls as the indicators do.
        asymptotic: f64 = 1e-3,
        /// The error is taken to fall at least as this power of the unknowns. Less is the noise of folds that slide.
        least_order: f64 = 0.65,
        /// On a mesh that is rougher than this, folds are caught by the vertices, and may move little from one mesh to the next.
        smooth: f64 = 0.002,
        /// Energy is quadratic in the error, so on a rough mesh the estimate is at least this times a fold's size and the root of the roughness.
        of_roughness: f64 = 0.8,
        /// Triangles are too soft if the cloth is this many times as taut as they were made for.
        tauter: f64 = 4.0,
        /// A triangle with edges of `h` is too large to wrinkle if it bears a compression of this many times `B (π/h)²`.
        unbuckled: f64 = 2.0,
        /// Wrinkles are missed if such compression stores this share of the cloth's energy of bending.
        missed: f64 = 0.3,
        /// The next mesh aims at this many times the triangles. Each takes some tens of iterations however near it starts, and a smaller step would tell
        /// little of the error.
        growth: f64 = 2.2,
        /// The next mesh aims at only this many times the triangles, if even the slowest convergence would then meet the default error.
        last_growth: f64 = 1.8,
        /// A mesh that has not grown by this factor is no finer.
        finer: f64 = 1.15,
        /// Each mesh has more triangles than the last, so this only caps the loop.
        max_meshes: usize = 60,
        /// A garment's meshes may take this much work for the default error, in unknowns times iterations. One that needs more has folds that shift
        /// from each mesh to the next by about as much as they do from seed to seed.
        worn_work: f64 = 2e7,
        /// A solve takes over the folds of an earlier one only if their bending lengths are within this factor.
        like_folds: f64 = 1.25,
        /// From one mesh to the next, at most so many of a triangle's halvings are undone.
        most_merges: f64 = 1.0,
        /// From one mesh to the next, a triangle is halved at most so often. A coarse mesh only hints at where the finest detail is.
        most_halvings: f64 = 4.0,
        /// No triangle is cut to less than the square of so many thicknesses. Thin-shell theory has no meaning below that.
        least_edge: f64 = 2.0,
        /// A triangle's indicator counts for less if its edges are under so many times the default shape error.
        edge_of_error: f64 = 3.0,
        /// A triangle is merged only if that leaves it with much less error than the others, lest it be cut again.
        merging: f64 = 0.5,
        /// The estimate for flat triangles may take this many times their solve's work, in unknowns times iterations.
        comparing: usize = 3,
        /// The estimate for flat triangles may always take this much work, which is a few seconds.
        least_comparing: usize = 1_500_000,
    }
    /// Steps and their parts.
    steps: Steps {
        /// A step that fails is cut into at most this many parts. What fails after ten halvings has another cause than the
        /// step.
        retry_parts: usize = 1024,
        /// Smaller loads seldom help a static solve, and each try is long.
        static_retries: usize = 3,
        /// The solver forgets its order of elimination, lest that grow stale, after this number over its unknowns of iterations. In a small
        /// model, a new analysis costs as much as many iterations.
        unknowns_times_iterations: usize = 1_000_000,
        /// The solver keeps its order of elimination for at least so many iterations.
        shortest_memory: usize = 30,
        /// The solver keeps its order of elimination for at most so many iterations.
        longest_memory: usize = 300,
    }
}
