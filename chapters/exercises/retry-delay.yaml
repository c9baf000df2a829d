title: Promise something about chance
kind: contract
dialect: ailang
prompt: |
  After a failed request, a client waits for `base` milliseconds and then a random extra of up to half as long again, rounded down.
  No test can name the result, but a contract can bound it. Write an `ensures` that holds for every draw, and allows no shorter or longer wait than can really happen.
starter: |
  import std/rand (randInt)

  func retryDelay(base: int) -> int ! {Rand}
  requires { base >= 1, base <= 60000 }
  {
    base + randInt(0, base / 2)
  }
solution:
  find: base <= 60000 }
  replace: |-
    base <= 60000 }
    ensures { result >= base, result <= base + base / 2 }
wrong:
  - title: Sometimes retries early
    find: base + randInt
    replace: base - randInt
  - title: Once in a while waits a millisecond too long
    find: base / 2)
    replace: base / 2 + 1)
hints:
  - "`randInt` includes both its ends. What does the function return on the lowest draw, and on the highest?"
  - Both bounds have to be exact, and the upper one is `base + base / 2`.
explanation: |
  With a `base` of a minute, the second wrong version fails about once in 30,000 runs. The prover doesn't wait for luck:
  it picks the draw, and puts it on a tape for the run to read.
