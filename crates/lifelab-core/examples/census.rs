//! Counts the commonest objects that a thousand random soups leave.

use lifelab_core::{
    Options, Rule,
    analysis::census::{Census, Plan, PlanError, Symmetry},
};

fn main() -> Result<(), PlanError> {
    let plan = Plan { rule: Rule::default(), seed: 1, size: (16, 16), symmetry: Symmetry::C1 };
    let mut census = Census::new(plan, Options::default())?;
    census.search(1000);
    for object in census.objects().iter().take(10) {
        println!("{:>6}  {}", object.count, object.name.unwrap_or(object.apgcode));
    }
    Ok(())
}
