"""Writes the tables of Lab's AbsoluteReport on `exp-eval` to `lab.json`, unrounded."""

import json
import sys

from downward.reports.absolute import AbsoluteReport
from lab.reports import Attribute, arithmetic_mean

tables = {}


class Recorder(AbsoluteReport):
    def figures(self, row):
        return {algorithm: row.get(algorithm) for algorithm in self.algorithms}

    def _get_suite_table(self, attribute):
        table = super()._get_suite_table(attribute)
        (last,) = table.get_summary_rows().values()
        rows = {**{domain: table[domain] for domain in self.domains}, "last": last}
        tables[attribute] = {name: self.figures(row) for name, row in rows.items()}
        return table

    def _get_domain_table(self, attribute, domain):
        table = super()._get_domain_table(attribute, domain)
        rows = {f"{domain}:{task}": self.figures(table[task]) for task in self.domains[domain]}
        tables.setdefault(f"{attribute}-tasks", {}).update(rows)
        return table


def add_rate(run):
    if "expansions" in run:
        run["rate"] = run["expansions"] / run["search_time"]
    return run


names = [name for name in sys.argv[1].split(",") if name != "rate"]
rate = Attribute("rate", function=arithmetic_mean)
Recorder(attributes=[*names, rate], filter=add_rate)("exp-eval", "lab.html")
with open("lab.json", "w") as file:
    json.dump(tables, file)
