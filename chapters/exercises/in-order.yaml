title: Sorted is not enough
kind: contract
dialect: ailang
prompt: |
  `ordered` puts two numbers in order, and promises that they come out in order. The wrong versions all keep that promise.
  Keep it, and add what is missing, so that the only result allowed is `a` and `b` themselves, with the smaller first.
starter: |
  type Pair = { low: int, high: int }

  func ordered(a: int, b: int) -> Pair
  ensures { result.low <= result.high }
  {
    if a <= b then { low: a, high: b } else { low: b, high: a }
  }
solution:
  find: result.high }
  replace: |-
    result.high }
    ensures {
      (result.low == a && result.high == b) || (result.low == b && result.high == a)
    }
wrong:
  - title: Returns zeros instead of swapping
    find: "{ low: b, high: a }"
    replace: "{ low: 0, high: 0 }"
  - title: Overwrites one number while swapping
    find: "{ low: b, high: a }"
    replace: "{ low: b, high: b }"
hints:
  - Nothing yet ties the result to `a` and `b`.
  - Saying that each field is `a` or `b` still lets both be `b`.
  - The fields are either `a` then `b`, or `b` then `a`.
explanation: |
  A sort has two duties: the output is in order, and it holds the same things as the input. The second is the one that gets forgotten.
