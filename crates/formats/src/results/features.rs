//! Tables that say something about each task: its features, its fold, or its domain.

use std::path::{Path, PathBuf};

use bdl_source::Source;
use itertools::Itertools;

use super::{
    arff,
    attribute::Attribute,
    file::{ASLIB_RUNS, ReadError, read_text, results_file},
    options::Options,
    sheet::{Row, Sheet},
    vocabulary::is_any_of,
};

/// Numbers by task.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TaskTable {
    /// The names of the columns of numbers.
    pub columns: Vec<String>,
    /// Each task, and its values. A blank one is `None`.
    pub rows: Vec<(TaskName, Vec<Option<f64>>)>,
    /// The names of the columns that hold only words, and were left out.
    pub remarks: Vec<String>,
}

/// A task as some file calls it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskName {
    /// If the file gives it apart from the problem.
    pub domain: Option<String>,
    /// It may be a path, or `domain:problem`.
    pub problem: String,
}

/// Reads a CSV or ARFF table with a row per task and a column per feature.
pub fn read_features(path: &Path, options: &Options) -> Result<TaskTable, ReadError> {
    let source = read_text(path, crate::open(path)?)?;
    let mut table = TaskTable::default();
    let first_line =
        source.text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('%'));
    if first_line.is_some_and(|line| line.to_lowercase().starts_with("@relation")) {
        arff::rows(&source, |names, cells| add_arff_row(&mut table, names, cells))?;
    } else {
        let sheet = Sheet::new(&source, options)?;
        let naming = Naming::of(&sheet, None);
        let is_feature =
            |&column: &usize| !naming.uses(column) && !sheet.columns[column].title.is_empty();
        let mut columns = (0..sheet.columns.len()).filter(is_feature).collect_vec();
        let is_remark = remark_columns(&sheet)?;
        let remarks = columns.extract_if(.., |column| is_remark[*column]);
        table.remarks = remarks.map(|column| sheet.columns[column].title.clone()).collect();
        table.columns = columns.iter().map(|&column| sheet.columns[column].title.clone()).collect();
        if table.columns.iter().all(|title| title.replace(',', ".").parse::<f64>().is_ok()) {
            let hint = "a table of features has a column of task names, then one for each feature";
            return Err(sheet.header_error("expected named columns of numbers", hint));
        }
        sheet.rows(|row| {
            let values = columns.iter().map(|&column| value(&row, column)).try_collect()?;
            table.rows.push((naming.task(&row), values));
            Ok(())
        })?;
    }
    match table.columns.iter().duplicates().next() {
        Some(name) => {
            Err(ReadError::Content(format!("{}: two columns are named `{name}`", source.name)))
        }
        None => Ok(table),
    }
}

/// The tasks in a CSV table, or `None` if the text is no table with a column such as `problem`.
pub fn read_task_column(source: &Source) -> Result<Option<Vec<TaskName>>, ReadError> {
    let sheet = Sheet::new(source, &Options::default()).ok();
    let Some(sheet) = sheet.filter(|sheet| sheet.column(Attribute::Problem).is_some()) else {
        return Ok(None);
    };
    let (naming, mut tasks) = (Naming::of(&sheet, None), Vec::new());
    sheet.rows(|row| {
        tasks.push(naming.task(&row));
        Ok(())
    })?;
    Ok(Some(tasks))
}

/// Reads each task's domain from a CSV table: from the first of these `columns` that it has.
pub fn read_domains(
    path: &Path,
    columns: &[&str],
    options: &Options,
) -> Result<Vec<(TaskName, String)>, ReadError> {
    let source = read_text(path, crate::open(path)?)?;
    let sheet = Sheet::new(&source, options)?;
    let find = |name: &&str| {
        sheet.columns.iter().position(|column| column.title.eq_ignore_ascii_case(name))
    };
    let column = columns.iter().find_map(find).ok_or_else(|| {
        let message = format!("no column is named `{}`", columns.join("` or `"));
        sheet.header_error(message, "name the column of domains with --domain-column")
    })?;
    let (naming, mut domains) = (Naming::of(&sheet, Some(column)), Vec::new());
    sheet.rows(|row| match row.text(column) {
        "" => Err(row.error("this task has no domain")),
        domain => {
            domains.push((naming.task(&row), domain.to_owned()));
            Ok(())
        }
    })?;
    Ok(domains)
}

/// A file of an ASlib scenario, such as `cv.arff`, if the results are a scenario that has it.
pub fn scenario_file(results: &Path, name: &str) -> Option<PathBuf> {
    let runs = results_file(results).ok().filter(|file| file.ends_with(ASLIB_RUNS))?;
    Some(runs.with_file_name(name)).filter(|file| file.is_file())
}

/// Of a scenario's repetitions, the first stands for all.
fn add_arff_row(table: &mut TaskTable, names: &[&str], cells: &[&str]) -> Result<(), String> {
    let repeats = names.get(1).is_some_and(|name| name.eq_ignore_ascii_case("repetition"));
    if repeats && arff::number(cells[1])? > 1.0 {
        return Ok(());
    }
    let first = 1 + usize::from(repeats);
    if table.rows.is_empty() {
        table.columns = names[first..].iter().map(|&name| name.to_owned()).collect();
    } else if table.columns.len() != names.len() - first {
        return Err("an attribute is declared among the rows".into());
    }
    let value = |&cell: &&str| match cell {
        arff::UNKNOWN | "NA" => Ok(None),
        _ => arff::number(cell).map(finite),
    };
    let values = cells[first..].iter().map(value).try_collect()?;
    table.rows.push((TaskName { domain: None, problem: cells[0].to_owned() }, values));
    Ok(())
}

/// For each column, whether it holds words and nothing that could be a value.
fn remark_columns(sheet: &Sheet<'_>) -> Result<Vec<bool>, ReadError> {
    let mut verdicts = vec![None; sheet.columns.len()];
    sheet.rows(|row| {
        for (column, verdict) in verdicts.iter_mut().enumerate() {
            if *verdict != Some(false) && !row.is_blank(column) {
                let cell = row.text(column);
                *verdict = Some(cell.starts_with(char::is_alphabetic) && truth(cell).is_none());
            }
        }
        Ok(())
    })?;
    Ok(verdicts.into_iter().map(Option::unwrap_or_default).collect())
}

fn truth(cell: &str) -> Option<bool> {
    let is_true = is_any_of(cell, &["true", "yes"]);
    (is_true || is_any_of(cell, &["false", "no"])).then_some(is_true)
}

fn value(row: &Row<'_>, column: usize) -> Result<Option<f64>, ReadError> {
    match row.text(column) {
        cell if row.is_blank(column) || is_any_of(cell, &["-", "inf", "-inf"]) => Ok(None),
        cell => truth(cell).map_or_else(|| row.number(column), |it| Ok(it.into())).map(finite),
    }
}

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

/// The columns that say which task a row is about.
struct Naming {
    domain: Option<usize>,
    problem: usize,
}

impl Naming {
    /// The column `apart` holds something else, whatever its title.
    fn of(sheet: &Sheet<'_>, apart: Option<usize>) -> Self {
        let named = sheet.column(Attribute::Domain);
        let unnamed =
            (0..sheet.columns.len()).find(|&column| ![named, apart].contains(&Some(column)));
        let problem = sheet.column(Attribute::Problem).or(unnamed).unwrap_or(0);
        Self { domain: named.filter(|_| named != apart), problem }
    }

    fn uses(&self, column: usize) -> bool {
        column == self.problem || Some(column) == self.domain
    }

    fn task(&self, row: &Row<'_>) -> TaskName {
        let domain = self.domain.map(|column| row.text(column).to_owned());
        TaskName { domain, problem: row.text(self.problem).to_owned() }
    }
}
