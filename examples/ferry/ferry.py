"""Print a ferry task in which every car must get to another port."""

import argparse
import random


def problem(num_cars: int, num_ports: int, seed: int) -> str:
    rng = random.Random(seed)
    cars = [f"car{number}" for number in range(1, num_cars + 1)]
    ports = [f"port{number}" for number in range(1, num_ports + 1)]

    init = ["(deck-clear)", f"(moored {rng.choice(ports)})"]
    goals: list[str] = []
    for car in cars:
        origin, destination = rng.sample(ports, 2)
        init.append(f"(parked {car} {origin})")
        goals.append(f"(parked {car} {destination})")

    new_line = "\n    "
    return f"""\
(define (problem ferry-{num_cars}-{num_ports})
  (:domain ferry)
  (:objects
    {" ".join(cars)} - car
    {" ".join(ports)} - port)
  (:init
    {new_line.join(init)})
  (:goal (and
    {new_line.join(goals)})))"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cars", type=int, required=True)
    parser.add_argument("--ports", type=int, required=True)
    parser.add_argument("--seed", type=int, required=True)
    args = parser.parse_args()
    if args.cars < 1 or args.ports < 2:
        parser.error("a task needs a car and two ports")
    print(problem(args.cars, args.ports, args.seed))


if __name__ == "__main__":
    main()
