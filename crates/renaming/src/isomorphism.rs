//! The search for a map between two structures, by individualisation and refinement.

use crate::structure::{Structure, Vertex, mix};

/// Whether a map of the vertices keeps the colours and the tuples. The colours are refined.
pub(crate) fn exists(structures @ [left, right]: [&Structure; 2], colours: [&[u64]; 2]) -> bool {
    let mut wanted: Vec<_> = right.tuples().collect();
    wanted.sort_unstable();
    // Each entry has a colouring of each side, and a vertex of each that is yet to be singled out.
    let mut open = vec![(colours.map(<[u64]>::to_vec), Vec::new(), None)];
    while let Some((mut colours, mut images, vertex)) = open.pop() {
        if let Some(vertex) = vertex {
            let Some(image) = images.pop() else { continue };
            open.push((colours.clone(), images, Some(vertex)));
            let [one, other] = [0, 1].map(|side| {
                let colour = &mut colours[side][[vertex, image][side] as usize];
                *colour = mix(*colour, u64::MAX);
                structures[side].refine(&mut colours[side])
            });
            if one != other {
                continue;
            }
        }
        let [sources, targets] = colours.each_ref().map(|colours| by_colour(colours));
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
            open.push((colours, images, Some(vertex)));
        }
    }
    false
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
