//! Typed lists, which declare types, objects and variables: `a b - block c`.

use bdl_source::Diagnostic;

use super::{Expr, List, Result, warn};
use crate::{Domain, Object, Table, Type, TypeId, Variable};

/// Each type lists its ancestors, so a longer chain would take quadratic memory.
const MAX_ANCESTORS: usize = 200;

/// Some items of a typed list, and the type that follows them.
pub(super) struct Group<'a> {
    pub(super) items: Vec<Expr<'a>>,
    /// Several with `either`, and none for items at the end of the list.
    pub(super) types: Vec<Expr<'a>>,
}

pub(super) fn groups(mut list: List<'_>) -> Result<Vec<Group<'_>>> {
    let mut groups = Vec::new();
    let mut items = Vec::new();
    while let Some(item) = list.next() {
        let declared = match item.text() {
            "-" => list.item("a type")?,
            glued if glued.starts_with('-') => item,
            _ => {
                items.push(item);
                continue;
            }
        };
        let mut types = Vec::new();
        if let Ok(mut either) = declared.list("") {
            either.keyword("either")?;
            types.push(either.name("a type")?);
            for other in either {
                types.push(other.name("a type")?);
            }
        } else {
            types.push(declared.name("a type")?);
        }
        groups.push(Group { items: std::mem::take(&mut items), types });
    }
    groups.push(Group { items, types: Vec::new() });
    Ok(groups)
}

/// Old generators glue the dash to the type: `?c -compressor`.
pub(super) fn type_name(word: Expr<'_>) -> &str {
    word.text().trim_start_matches('-')
}

/// Reads the `:types` sections. A type may have several parents, which need no declaration.
pub(super) fn types<'a>(sections: impl Iterator<Item = List<'a>>) -> Result<Table<Type>> {
    let mut types = Table::<Type>::default();
    let mut places = Vec::new();
    types.declare("object");
    for section in sections {
        for group in groups(section)? {
            let above: Vec<_> =
                group.types.iter().map(|&parent| types.declare(type_name(parent))).collect();
            for item in group.items {
                let id = types.declare(item.name("a type")?.text());
                types[id].declarations += 1;
                types[id].parents.extend(above.iter().take(MAX_ANCESTORS));
                places.push((id, item));
            }
        }
    }
    for id in 0..types.len() as TypeId {
        let mut ancestors = vec![id];
        let mut next = 0;
        while let Some(&lower) = ancestors.get(next) {
            for &parent in types[lower].parents.iter().chain(&[Domain::OBJECT]) {
                if !ancestors.contains(&parent) && ancestors.len() <= MAX_ANCESTORS {
                    ancestors.push(parent);
                }
            }
            next += 1;
        }
        if ancestors.len() > MAX_ANCESTORS
            && let Some((_, place)) = places.iter().find(|place| place.0 == id)
        {
            let message =
                format!("this type has more than the limit of {MAX_ANCESTORS} supertypes");
            return Err(place.error(message).into());
        }
        types[id].ancestors = ancestors;
    }
    Ok(types)
}

/// Adds the objects of a `:constants` or `:objects` section to the table.
pub(super) fn objects(
    section: List<'_>,
    types: &Table<Type>,
    objects: &mut Table<Object>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    for group in groups(section)? {
        let declared = resolve(&group, types)?;
        for (index, item) in group.items.iter().enumerate() {
            let name = item.name("an object")?.text();
            if name.ends_with('-')
                && let Some(next) = group.items.get(index + 1).map(|next| next.text())
                && types.find(next).is_some()
            {
                let warning = item.error(format!("`{name}` and `{next}` are read as two objects"));
                warn(warnings, warning.hint("to give a type, put a space before the `-`"));
            }
            let id = objects.declare(name);
            let known = &mut objects[id].types;
            if !known.is_empty() {
                let warning = item.error(format!("`{name}` is declared twice"));
                warn(warnings, warning.hint("Fast Downward refuses this"));
            }
            known.extend(&declared);
            known.sort_unstable();
            known.dedup();
        }
    }
    Ok(())
}

/// Reads variables, each with its place, and gives them the slots from `first_slot` on.
pub(super) fn variables<'a>(
    list: List<'a>,
    types: &Table<Type>,
    first_slot: usize,
) -> Result<Vec<(Expr<'a>, Variable)>> {
    let mut variables = Vec::new();
    for group in groups(list)? {
        let types = resolve(&group, types)?;
        for item in group.items {
            if !item.text().starts_with('?') || item.text() == "?" {
                return Err(item.mismatch("a variable such as `?x`").into());
            }
            let slot = (first_slot + variables.len()) as u32;
            variables
                .push((item, Variable { name: item.text().into(), slot, types: types.clone() }));
        }
    }
    Ok(variables)
}

fn resolve(group: &Group<'_>, types: &Table<Type>) -> Result<Vec<TypeId>> {
    if group.types.is_empty() {
        return Ok(vec![Domain::OBJECT]);
    }
    group.types.iter().map(|&word| find(types, type_name(word), word, "type")).collect()
}

/// Looks up a name that must have been declared.
pub(super) fn find<T>(table: &Table<T>, name: &str, at: Expr<'_>, kind: &str) -> Result<u32> {
    table.find(name).ok_or_else(|| {
        let error = at.error(format!("unknown {kind} `{name}`")).label("not declared");
        error.suggest(name, table.names()).into()
    })
}
