//! Regenerates the tables and plots of `docs/validation.md`.
//!
//! With arguments, it runs only the sections that they name.

mod accuracy;
mod cases;
mod contact;
mod defaults;
mod derivatives;
mod dressing;
mod fabrics;
mod ordinary;
mod page;
mod robustness;
mod sails;
mod sections;

use std::time::Instant;

use cases::Solved;

fn main() -> Solved<()> {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let names = sections::ALL.map(|section| section.0);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("no section is named {unknown}; there are {}", names.join(", ")).into());
    }
    for (name, solve) in sections::ALL
        .into_iter()
        .filter(|section| wanted.is_empty() || wanted.iter().any(|name| name == section.0))
    {
        let started = Instant::now();
        let section = solve()?;
        page::publish(name, &section)?;
        println!("{}\n{name} took {:.0} s\n", section.table, started.elapsed().as_secs_f64());
    }
    Ok(())
}
