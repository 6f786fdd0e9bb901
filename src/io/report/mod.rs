//! `report.html`, and the plots and the sentences in it.

pub mod figures;
pub mod fit;
pub mod fit_sheet;
pub mod highlights;
mod lab;
pub mod page;
pub mod rig;
