//! Work and losses since the start of a solve.

/// The work done on the cloths, and their losses other than to friction, since the start of a dynamic solve.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ledger {
    /// The total energy then.
    pub opening: f64,
    pub support_work: f64,
    pub handle_work: f64,
    pub obstacle_work: f64,
    /// What changes of the forces have added to their potential.
    pub force_work: f64,
    pub wind_work: f64,
    pub pressure_work: f64,
    pub drag_loss: f64,
    pub damping_loss: f64,
    pub tear_loss: f64,
    pub impact_loss: f64,
    pub transfer_loss: f64,
    pub numerical_loss: f64,
}
