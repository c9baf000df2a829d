title: In the mirror
kind: prove
dialect: ailang
search: false
prompt: |
  A tree's mirror image has the same keys, backward. Add the lemma that this needs, above `backward`.
starter: |
  type Tree = Leaf | Node(Tree, int, Tree)

  func flip(xs: [int]) -> [int] = match xs {
    [] => [],
    x :: rest => flip(rest) ++ [x]
  }

  func keys(t: Tree) -> [int] = match t {
    Leaf => [],
    Node(l, v, r) => keys(l) ++ (v :: keys(r))
  }

  func mirror(t: Tree) -> Tree = match t {
    Leaf => Leaf,
    Node(l, v, r) => Node(mirror(r), v, mirror(l))
  }

  func backward(t: Tree) -> bool
  ensures { keys(mirror(t)) == flip(keys(t)) }
  { true }
solution:
  find: "func backward(t: Tree) -> bool"
  replace: |-
    func flipOfJoin(xs: [int], ys: [int]) -> bool
    ensures { flip(xs ++ ys) == flip(ys) ++ flip(xs) }
    { true }

    func backward(t: Tree) -> bool
hints:
  - Write out the case `Node(l, v, r)`, and unfold each side once. Which side is stuck?
  - You need to know how `flip` passes through `++`. Try it on `[1, 2] ++ [3]` before you state it.
explanation: |
  `flip` passes through `++`, and swaps its sides on the way. That is just what `mirror` does to a node, so the two hypotheses then fit.
