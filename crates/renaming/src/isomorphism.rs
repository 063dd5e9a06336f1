//! The search for a map between two structures, by individualisation and refinement.

use crate::structure::{Structure, Vertex, mix};

/// A vertex of the left side that has been singled out, and the vertices that it may be mapped to.
struct Branch {
    /// The left side's colours since then, and their hash.
    source: (Vec<u64>, u64),
    /// The right side's colours before then.
    target: Vec<u64>,
    images: Vec<Vertex>,
    /// The right side's colours with each image that has been tried.
    tried: Vec<Vec<u64>>,
}

/// Whether a map of the vertices keeps the colours and the tuples. The colours are refined.
pub(crate) fn exists([left, right]: [&Structure; 2], colours: [&[u64]; 2]) -> bool {
    let mut wanted: Vec<_> = right.tuples().collect();
    wanted.sort_unstable();
    let (mut open, mut next) = (Vec::new(), Some(colours.map(<[u64]>::to_vec)));
    while let Some([source, target]) = next {
        let (sources, targets) = (by_colour(&source), by_colour(&target));
        // Where alike objects are interchangeable, as most are, any map within the colours will do.
        if sources.len() == targets.len() && is_map(left, &sources, &targets, right, &wanted) {
            return true;
        }
        let alike = sources
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|cell| cell.len() > 1)
            .min_by_key(|cell| cell.len());
        if let Some(&(colour, vertex)) = alike.map(|cell| &cell[0]) {
            let images = targets.iter().rev().filter(|it| it.0 == colour).map(|it| it.1).collect();
            let source = singled_out(left, source, vertex);
            open.push(Branch { source, target, images, tried: Vec::new() });
        }
        next = next_colours(&mut open, right);
    }
    false
}

/// The colours of both sides for the next image that is worth trying, in the deepest branch with one.
fn next_colours(open: &mut Vec<Branch>, right: &Structure) -> Option<[Vec<u64>; 2]> {
    loop {
        let Branch { source, target, images, tried } = open.last_mut()?;
        let Some(image) = images.pop() else {
            open.pop();
            continue;
        };
        let (target, hash) = singled_out(right, target.clone(), image);
        // An image that is symmetric to one that failed would fail too. Without this test, objects
        // that are alike would be tried in all their orders.
        if hash == source.1 && !tried.iter().any(|other| exists([right, right], [other, &target])) {
            tried.push(target.clone());
            return Some([source.0.clone(), target]);
        }
    }
}

/// The refined colours once a vertex has one of its own, and their hash.
fn singled_out(structure: &Structure, mut colours: Vec<u64>, vertex: Vertex) -> (Vec<u64>, u64) {
    colours[vertex as usize] = mix(colours[vertex as usize], u64::MAX);
    let hash = structure.refine(&mut colours);
    (colours, hash)
}

fn by_colour(colours: &[u64]) -> Vec<(u64, Vertex)> {
    let mut vertices: Vec<_> = colours.iter().copied().zip(0..).collect();
    vertices.sort_unstable();
    vertices
}

/// `wanted` is the tuples of `right`, in order.
fn is_map(
    left: &Structure,
    sources: &[(u64, Vertex)],
    targets: &[(u64, Vertex)],
    right: &Structure,
    wanted: &[(u64, &[Vertex])],
) -> bool {
    let mut map = vec![0; sources.len()];
    sources.iter().zip(targets).for_each(|(source, target)| map[source.1 as usize] = target.1);
    let mut image = Vec::new();
    // No structure has a tuple twice, so to find each image among equally many is to find them all.
    left.colours.iter().zip(&map).all(|(&colour, &target)| colour == right.colours[target as usize])
        && left.tuples().count() == wanted.len()
        && left.tuples().all(|(label, vertices)| {
            image.clear();
            image.extend(vertices.iter().map(|&vertex| map[vertex as usize]));
            wanted.binary_search(&(label, &image)).is_ok()
        })
}
