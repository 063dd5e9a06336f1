//! Tables of results. A long one has a row per run, and a wide one a column of times per planner.

use std::{collections::HashMap, mem::replace, path::Path};

use bdl_runs::{Outcome, canonical};
use bdl_source::Source;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    attribute::{Attribute, Attribute::*, Field, words},
    file::{ReadError, read_text},
    options::Options,
    reader::Reader,
    record::{Record, split_task_name},
    sheet::{Row, Sheet},
    unread,
};

/// The columns that are about one run, and its planner unless one of them names it.
type Slot<'a> = (Vec<(usize, Field)>, Option<&'a str>);

/// No planner of a wide table would be named after one of these.
const ABOUT_RUNS: [Attribute; 7] = [Algorithm, Planner, Outcome, Solved, Time, Cost, Expansions];
const STATEMENTS: [Attribute; 3] = [Solved, Outcome, Valid];
const LIMIT_UNIT: &str = "the times are not in seconds, and their limit names no unit\n\
    help: put the unit in its title, as in `time_limit_ms` or `time_limit_s`\n\
    help: or give --ignore-column with that title, and the limit as in --time-limit 30m";
const ABOUT_TASKS: [Attribute; 5] = [Domain, Problem, Size, TimeLimit, MemoryLimit];

pub(super) fn read(source: &Source, reader: &mut Reader<'_>) -> Result<(), ReadError> {
    let (options, sheet) = (reader.options, &Sheet::new(source, reader.options)?);
    let is_long = sheet.has(&ABOUT_RUNS);
    let by_time = !is_long || !sheet.has(&STATEMENTS);
    let (slots, unread) = if is_long { long(sheet)? } else { wide(sheet)? };
    let read = sheet.unignored().filter(|&it| !is_long || sheet.columns[it].field.is_some());
    if let Some(title) = read.map(|it| sheet.columns[it].title.to_lowercase()).duplicates().next() {
        return Err(sheet.header_error(format!("two columns are named `{title}`"), "rename one"));
    }
    if !unread.is_empty() {
        let may_be_solved = |row: &Row<'_>| {
            let stated = record(row, &slots[0], options).ok().map(|it| it.outcome(options));
            matches!(stated, Some(Ok(None | Some(Outcome::Solved))))
        };
        unread::check(sheet, &unread, unread::Layout { is_long, by_time }, may_be_solved, reader)?;
    }
    let costs = if is_long { HashMap::new() } else { read_costs(options)? };
    reader.found.costs_used |= !is_long;
    let titles = sheet.columns.iter().map(|column| &column.title).filter(|_| is_long);
    reader.found.titles.extend(titles.clone().cloned());
    let wanted =
        titles.enumerate().filter_map(|(column, it)| Some((column, options.attribute(it)?)));
    let wanted = wanted.collect_vec();

    let (mut spellings, needs_cost) = (FxHashMap::default(), sheet.has(&[Cost]));
    let (problem, mut is_qualified) = (sheet.column(Problem).unwrap_or(0), false);
    let totals = sheet.rows(|row| {
        let was_qualified = replace(&mut is_qualified, row.text(problem).contains([':', '/']));
        if was_qualified && !is_qualified && !sheet.has(&[Domain]) {
            return Err(row.error("expected `domain:problem` as above; is this row no task?"));
        }
        for slot in &slots {
            let mut record = record(&row, slot, options)?;
            if record.is_limit_ambiguous() {
                return Err(row.error(LIMIT_UNIT));
            }
            for &(column, index) in &wanted {
                row.read(column, |parse| {
                    record.set_value_text(index, row.text(column), options, parse)
                })?;
            }
            let cost = (!costs.is_empty() && record.has(Time)).then(|| costs.get(&names(&record)));
            record.set_number(Field::of(Cost), *cost.flatten().unwrap_or(&f64::NAN), options);
            // A stray capital makes no new planner or domain.
            for (kind, name) in record.names_mut() {
                let first = spellings.entry((kind, name.to_lowercase()));
                name.clone_from(first.or_insert_with(|| name.clone()));
            }
            if by_time {
                reader.judge_by_time(&mut record, needs_cost).map_err(|cause| row.error(cause))?;
            }
            reader.add(record, true).map_err(|cause| row.error(cause))?;
        }
        Ok(())
    })?;
    if !totals.is_empty() {
        let totals = totals.iter().unique().join("`, `");
        reader.observer.note(format_args!("left out of {} as totals: `{totals}`", source.name));
    }
    Ok(())
}

/// The one run of a row, and the columns that are not read.
fn long<'a>(sheet: &'a Sheet<'_>) -> Result<(Vec<Slot<'a>>, Vec<usize>), ReadError> {
    let needed = [&[Problem][..], &[Algorithm, Planner], &[Time, Solved, Outcome, Valid]];
    if let Some(attributes) = needed.into_iter().find(|attributes| !sheet.has(attributes)) {
        let name = format!("{:?}", attributes[0]).to_lowercase();
        let hint = format!("a table with a row per run needs one; give --column {name}=NAME");
        return Err(sheet.header_error(format!("no column is named `{name}`"), &hint));
    }
    // Of several usual names for one attribute, one is read.
    let is_read = |index, it: Field| it.name.is_none() || sheet.column(it.attribute) == Some(index);
    let field = |index: usize| sheet.columns[index].field.filter(|&field| is_read(index, field));
    let columns = sheet.unignored().map(|index| field(index).map(|it| (index, it)).ok_or(index));
    let (fields, unread) = columns.partition_result();
    Ok((vec![(fields, None)], unread))
}

/// A run for each planner, and the planners' columns.
fn wide<'a>(sheet: &'a Sheet<'_>) -> Result<(Vec<Slot<'a>>, Vec<usize>), ReadError> {
    const HINT: &str = "a wide table has a column of task names, then one of times per planner";
    let field = |column: usize| Some((column, sheet.columns[column].field?));
    let mut shared = ABOUT_TASKS.iter().filter_map(|&it| field(sheet.column(it)?)).collect_vec();
    // With domains alone it is probably a table of coverage, whose numbers are no times.
    if !sheet.has(&[Problem]) && sheet.has(&[Domain]) {
        return Err(sheet.header_error("no column is named `problem`", HINT));
    }
    shared.extend((!sheet.has(&[Problem])).then_some((0, Field::of(Problem))));
    let planners =
        sheet.unignored().filter(|&it| shared.iter().all(|field| field.0 != it)).collect_vec();
    let title = |column: usize| &*sheet.columns[column].title;
    if planners.iter().all(|&it| !title(it).contains(char::is_alphabetic)) {
        return Err(sheet.header_error("expected the planners' names", HINT));
    }
    // `fd-ms` may well be merge-and-shrink, so a unit needs brackets unless all planners have one.
    let unit = |column| Time.unit(words(title(column)).rsplit_once('_')?.1);
    let all_have_one = planners.iter().all(|&it| unit(it).is_some_and(|unit| unit <= 1.0));
    let all_have_one = all_have_one && planners.len() > 1;
    let slot = |&column: &usize| {
        let unit = unit(column).filter(|_| all_have_one || title(column).ends_with([')', ']']));
        let time = (column, Field { unit, ..Field::of(Time) });
        ([&shared[..], &[time]].concat(), Some(title(column)))
    };
    Ok((planners.iter().map(slot).collect(), planners))
}

fn record(row: &Row<'_>, slot: &Slot<'_>, options: &Options) -> Result<Record, ReadError> {
    let (mut record, (fields, planner)) = (Record::default(), slot);
    for &(column, field) in fields {
        let (text, title) = (row.text(column), &row.sheet.columns[column].title);
        let setting = || (title.split_once(':').unwrap_or_default().1.to_owned(), text.to_owned());
        match field.attribute {
            Domain if text.is_empty() => return Err(row.error("the run has no `domain`")),
            Problem if planner.is_some() && text.contains('.') && text.parse::<f64>().is_ok() => {
                return Err(row.error("expected the task's name, found what looks like a time"));
            }
            Factor | Parameter | Swept if text.is_empty() => {}
            Factor => record.factors.extend([setting()]),
            Parameter => record.parameters.extend([setting()]),
            Swept => {
                record.set_word(Field::of(SweepParameter), setting().0);
                record.set_word(Field::of(SweepValue), text);
            }
            _ => row.read(column, |parse| record.set_text(field, text, options, parse))?,
        }
    }
    record.set_word(Field::of(Algorithm), planner.unwrap_or_default());
    if let (None, Some(name)) = (record.word(Domain), record.word(Problem).map(str::to_owned)) {
        record.set_word(Field::of(Domain), split_task_name(&name).0);
        record.set_word(Field::of(Problem), split_task_name(&name).1);
    }
    Ok(record)
}

fn names(record: &Record) -> [String; 3] {
    [Domain, Problem, Algorithm].map(|it| record.word(it).unwrap_or_default().to_owned())
}

fn read_costs(options: &Options) -> Result<HashMap<[String; 3], f64>, ReadError> {
    let mut costs = HashMap::new();
    let Some(path) = &options.costs else { return Ok(costs) };
    let source = read_text(path, crate::open(path)?)?;
    let sheet = Sheet::new(&source, options)?;
    let mut slots = wide(&sheet)?.0;
    slots.iter_mut().filter_map(|slot| slot.0.last_mut()).for_each(|it| it.1 = Field::of(Cost));
    sheet.rows(|row| {
        for slot in &slots {
            let record = record(&row, slot, options)?;
            costs.extend(record.number(Cost).map(|cost| (names(&record), cost)));
        }
        Ok(())
    })?;
    Ok(costs)
}

/// Reads a table of sizes, by the canonical names of domain and problem.
pub fn read_sizes(path: &Path, options: &Options) -> Result<HashMap<[String; 2], f64>, ReadError> {
    let source = read_text(path, crate::open(path)?)?;
    let (sheet, mut sizes) = (Sheet::new(&source, options)?, HashMap::new());
    let columns = [Domain, Problem, Size].into_iter().filter_map(|it| sheet.column(it));
    let Some([domain, problem, size]) = columns.collect_array() else {
        return Err(sheet.header_error("a column is missing", "give domain, problem and size"));
    };
    sheet.rows(|row| {
        let task = [domain, problem].map(|it| canonical(row.text(it)).into());
        if !row.is_blank(size) {
            sizes.insert(task, row.number(size)?);
        }
        Ok(())
    })?;
    Ok(sizes)
}
