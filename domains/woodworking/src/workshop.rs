//! The machines, the colours that they hold, and how the witness finishes a part on them.

use bdl_generate::{Draft, Object, Random};

use crate::{
    materials::Materials,
    part::{Look, Part},
};

/// Out of ten machines of a kind, how many hold a colour that is ordered with their treatment.
const TENTHS_FOR_OWN_TREATMENT: usize = 6;
/// The same for a colour that is ordered with any treatment.
const TENTHS_FOR_ANY_TREATMENT: usize = 3;

/// The machines that the witness uses. Those that colour are listed once for each of their colours.
pub(crate) struct Workshop {
    pub(crate) saw: Object,
    planer: Object,
    grinder: Object,
    glazers: Vec<(Object, Object)>,
    varnishers: Vec<(Object, Object)>,
}

impl Workshop {
    /// Sets up `count` machines of each kind, with the colours that the parts need.
    pub(crate) fn draw(
        task: &mut Draft,
        count: usize,
        parts: &[Part],
        materials: &Materials,
        random: &mut Random,
    ) -> Self {
        let [fast_saws, saws, planers, grinders] = ["highspeed-saw", "saw", "planer", "grinder"]
            .map(|kind| task.objects(kind, count, kind));
        task.each("empty", &fast_saws);
        let Materials { glazed, varnished, .. } = *materials;
        let kinds = [
            ("glazer", glazed),
            ("immersion-varnisher", varnished),
            ("spray-varnisher", varnished),
        ];
        let [glazers, varnishers, _] = kinds.map(|(kind, treatment)| {
            let palettes = draw_palettes(count, treatment, parts, &materials.colours, random);
            let mut holders = Vec::new();
            for (machine, palette) in task.objects(kind, count, kind).into_iter().zip(palettes) {
                for colour in palette {
                    task.fact("has-colour", &[machine, colour]);
                    holders.push((machine, colour));
                }
            }
            holders
        });
        Self { saw: saws[0], planer: planers[0], grinder: grinders[0], glazers, varnishers }
    }

    /// Planes a part, and then does what its order asks for.
    pub(crate) fn finish(&self, task: &mut Draft, part: &Part, look: Look, materials: &Materials) {
        let Part { name, ref order, .. } = *part;
        let Materials { smooth, very_smooth, natural, untreated, varnished, .. } = *materials;
        task.step("do-plane", &[name, self.planer, look.surface, look.colour, look.treatment]);
        let surface = order.surface.unwrap_or(smooth);
        if surface == very_smooth {
            task.step("do-grind", &[name, self.grinder, smooth, natural, untreated, untreated]);
        }
        let choose = |machines: &[(Object, Object)]| {
            let suits = |&&(_, colour): &&_| order.colour.is_none_or(|wanted| wanted == colour);
            *machines.iter().find(suits).expect("every ordered colour is on a machine")
        };
        if order.treatment == Some(varnished) {
            let (machine, colour) = choose(&self.varnishers);
            task.step("do-immersion-varnish", &[name, machine, colour, surface]);
        } else if order.treatment.or(order.colour).is_some() {
            let (machine, colour) = choose(&self.glazers);
            task.step("do-glaze", &[name, machine, colour]);
        }
    }
}

/// The colours of each of `count` machines that give one treatment. None is left without.
fn draw_palettes(
    count: usize,
    treatment: Object,
    parts: &[Part],
    colours: &[Object],
    random: &mut Random,
) -> Vec<Vec<Object>> {
    let mut palettes = vec![Vec::new(); count];
    let demands = [(Some(treatment), TENTHS_FOR_OWN_TREATMENT), (None, TENTHS_FOR_ANY_TREATMENT)];
    for &colour in colours {
        for (treatment, tenths) in demands {
            let wants = |part: &Part| {
                part.order.colour == Some(colour) && part.order.treatment == treatment
            };
            if parts.iter().any(wants) {
                for machine in random.sample((tenths * count).div_ceil(10), count) {
                    palettes[machine].push(colour);
                }
            }
        }
    }
    for palette in &mut palettes {
        palette.dedup();
        if palette.is_empty() {
            palette.push(random.pick(colours));
        }
    }
    palettes
}
