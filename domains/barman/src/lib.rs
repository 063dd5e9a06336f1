//! Barman: every cocktail is ordered once, and all further glasses but the last get a random drink.

use bdl_generate::{Draft, Object, Random, Result, check_size};

bdl_generate::generator!("barman.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size(20 * params.num_shots + params.num_ingredients)?;
    let [shaker] = task.named(["shaker1"], "shaker");
    let hands = task.named(["left", "right"], "hand");
    let shots = task.objects("shot", params.num_shots, "shot");
    let ingredients = task.objects("ingredient", params.num_ingredients, "ingredient");
    let cocktails = task.objects("cocktail", params.num_cocktails, "cocktail");
    let dispensers = task.objects("dispenser", params.num_ingredients, "dispenser");
    let levels = task.named(["l0", "l1", "l2"], "level");

    for state in ["ontable", "clean", "empty"] {
        task.fact(state, &[shaker]);
        task.each(state, &shots);
    }
    task.each("handempty", &hands);
    task.chain("next", &levels);
    task.fact("shaker-empty-level", &[shaker, levels[0]]);
    task.fact("shaker-level", &[shaker, levels[0]]);
    for (&dispenser, &ingredient) in dispensers.iter().zip(&ingredients) {
        task.fact("dispenses", &[dispenser, ingredient]);
    }
    let mut recipes = Vec::new();
    for &cocktail in &cocktails {
        let (first, second) = random.distinct_pair(ingredients.len());
        task.fact("cocktail-part1", &[cocktail, ingredients[first]]);
        task.fact("cocktail-part2", &[cocktail, ingredients[second]]);
        recipes.push([first, second]);
    }

    let (ordered, spare) = shots.split_at(shots.len() - 1);
    let bar = Bar { shaker, hands, levels, measure: spare[0], ingredients, dispensers };
    let mut menu = random.permutation(cocktails.len()).into_iter();
    for &shot in ordered {
        let extra = || random.chance(0.5).then(|| random.below(cocktails.len()));
        if let Some(cocktail) = menu.next().or_else(extra) {
            task.goal("contains", &[shot, cocktails[cocktail]]);
            bar.mix(task, shot, cocktails[cocktail], recipes[cocktail]);
        } else {
            let ingredient = random.below(bar.ingredients.len());
            task.goal("contains", &[shot, bar.ingredients[ingredient]]);
            bar.serve_neat(task, shot, ingredient);
        }
    }
    Ok(())
}

/// The witness's tools. Between two orders they are all clean and on the table.
struct Bar {
    shaker: Object,
    hands: [Object; 2],
    levels: [Object; 3],
    measure: Object,
    ingredients: Vec<Object>,
    dispensers: Vec<Object>,
}

impl Bar {
    fn mix(&self, task: &mut Draft, shot: Object, cocktail: Object, recipe: [usize; 2]) {
        let Self { shaker, hands: [hand, other], levels, measure, .. } = *self;
        let parts = recipe.map(|part| self.ingredients[part]);
        let pours = ["pour-shot-to-clean-shaker", "pour-shot-to-used-shaker"];
        task.step("grasp", &[hand, measure]);
        for (i, pour) in pours.into_iter().enumerate() {
            self.fill(task, measure, recipe[i]);
            task.step(pour, &[measure, parts[i], shaker, hand, levels[i], levels[i + 1]]);
            task.step("clean-shot", &[measure, parts[i], hand, other]);
        }
        task.step("leave", &[hand, measure]);
        task.step("grasp", &[hand, shaker]);
        task.step("shake", &[cocktail, parts[0], parts[1], shaker, hand, other]);
        task.step("pour-shaker-to-shot", &[cocktail, shot, hand, shaker, levels[2], levels[1]]);
        task.step("empty-shaker", &[hand, shaker, cocktail, levels[1], levels[0]]);
        task.step("clean-shaker", &[hand, other, shaker]);
        task.step("leave", &[hand, shaker]);
    }

    fn serve_neat(&self, task: &mut Draft, shot: Object, ingredient: usize) {
        task.step("grasp", &[self.hands[0], shot]);
        self.fill(task, shot, ingredient);
        task.step("leave", &[self.hands[0], shot]);
    }

    fn fill(&self, task: &mut Draft, shot: Object, ingredient: usize) {
        let [hand, other] = self.hands;
        let dispenser = self.dispensers[ingredient];
        task.step("fill-shot", &[shot, self.ingredients[ingredient], hand, other, dispenser]);
    }
}
