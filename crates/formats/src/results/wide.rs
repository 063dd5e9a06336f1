//! Tables with a row per task and a column of times per planner.

use std::collections::HashMap;

use itertools::Itertools;

use super::{
    ReadError, Reader,
    attribute::{Attribute, Number, Spellings, Word},
    read_text,
    record::Record,
    sheet::{Row, Sheet, is_any_of},
    split_task_name,
    time_cells::{self, TimeCells},
};

/// Titles of columns that are no planner's.
const REMARKS: [&str; 7] = ["", "note", "notes", "remark", "remarks", "comment", "comments"];

/// By domain and problem, then by planner.
type Costs = HashMap<(String, String), HashMap<String, f64>>;

pub(super) fn read(sheet: &Sheet<'_>, reader: &mut Reader<'_>) -> Result<(), ReadError> {
    let layout = Layout::of(sheet)?;
    let cells = TimeCells::survey(sheet, &layout.planners, reader)?;
    let costs = read_costs(reader)?;
    let mut spellings = Spellings::default();
    sheet.rows(|row| {
        let task = layout.task(&row);
        if task.1.contains('.') && task.1.parse::<f64>().is_ok() {
            return Err(row.error("expected the task's name, found what looks like a time"));
        }
        if task.0.is_empty() && layout.domain.is_some() {
            return Err(row.error("the task has no `domain`"));
        }
        let costs = costs.get(&task);
        let domain = spellings.of(Word::Domain, &task.0);
        for &column in &layout.planners {
            let planner = &sheet.columns[column].title;
            let mut record = Record::default();
            record.set_word(Word::Domain, domain);
            record.set_word(Word::Problem, &task.1);
            record.set_word(Word::Algorithm, planner);
            record.set_run(Attribute::Time(0), cells.run(&row, column)?);
            if let Some(size) = layout.size.filter(|&size| !row.is_blank(size)) {
                record.set_number(Attribute::Number(Number::Size), row.number(size)?);
            }
            if let Some(&cost) = costs.and_then(|costs| costs.get(planner)) {
                record.set_number(Attribute::Number(Number::Cost), cost);
            }
            reader.add(record).map_err(|cause| row.error(cause))?;
        }
        Ok(())
    })
}

fn read_costs(reader: &mut Reader<'_>) -> Result<Costs, ReadError> {
    let mut costs = Costs::new();
    let Some(path) = &reader.options.costs else { return Ok(costs) };
    let source = read_text(path, crate::open(path)?)?;
    let sheet = Sheet::new(&source, reader.options)?;
    let layout = Layout::of(&sheet)?;
    sheet.rows(|row| {
        let task = costs.entry(layout.task(&row)).or_default();
        for &column in &layout.planners {
            if let Some(cost) = time_cells::cell(&row, column)?.and_then(|cell| cell.time) {
                task.insert(sheet.columns[column].title.clone(), cost);
            }
        }
        Ok(())
    })?;
    reader.costs_used = true;
    Ok(costs)
}

/// Which column holds what.
struct Layout {
    domain: Option<usize>,
    problem: usize,
    size: Option<usize>,
    planners: Vec<usize>,
}

impl Layout {
    fn of(sheet: &Sheet<'_>) -> Result<Self, ReadError> {
        const HINT: &str = "a wide table has a column of task names, then one of times per planner";
        let domain = sheet.column(Attribute::Word(Word::Domain));
        let problem = match (sheet.column(Attribute::Word(Word::Problem)), domain) {
            (Some(column), _) => column,
            (None, None) => 0,
            // Probably a table of coverage, whose numbers are no times.
            (None, Some(_)) => return Err(sheet.header_error("no column is named `problem`", HINT)),
        };
        let columns = sheet.columns.iter().enumerate();
        let planners = columns
            .filter(|&(index, column)| index != problem && column.attribute.is_none())
            .filter(|(_, column)| !is_any_of(&column.title, &REMARKS))
            .collect_vec();
        if let Some(title) = planners.iter().map(|(_, column)| &column.title).duplicates().next() {
            return Err(sheet.header_error(format!("two columns are named `{title}`"), HINT));
        }
        let is_data = |title: &str| title == "-" || title.replace(',', ".").parse::<f64>().is_ok();
        if planners.iter().all(|(_, column)| is_data(&column.title)) {
            return Err(sheet.header_error("expected the planners' names", HINT));
        }
        let planners = planners.into_iter().map(|(index, _)| index).collect();
        Ok(Self { domain, problem, size: sheet.column(Attribute::Number(Number::Size)), planners })
    }

    fn task(&self, row: &Row<'_>) -> (String, String) {
        let name = row.text(self.problem);
        let (domain, problem) =
            self.domain.map_or_else(|| split_task_name(name), |column| (row.text(column), name));
        (domain.to_owned(), problem.to_owned())
    }
}
