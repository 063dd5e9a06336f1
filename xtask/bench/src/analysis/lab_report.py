"""Lab's report of coverage, cost and time, for the results in the folder `lab-eval`."""

from downward.reports.absolute import AbsoluteReport
from lab.reports import Attribute, geometric_mean

report = AbsoluteReport(attributes=["coverage", "cost", Attribute("runtime", function=geometric_mean)])
report("lab-eval", "lab.html")
