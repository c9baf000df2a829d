title: A tree, laid flat
kind: prove
dialect: ailang
search: false
prompt: |
  Listing a tree's keys and adding them up gives the same total as adding them in the tree. Add the lemma that this needs, above `sameTotal`.
starter: |
  type Tree = Leaf | Node(Tree, int, Tree)

  func sum(xs: [int]) -> int = match xs {
    [] => 0,
    x :: rest => x + sum(rest)
  }

  func keys(t: Tree) -> [int] = match t {
    Leaf => [],
    Node(l, v, r) => keys(l) ++ (v :: keys(r))
  }

  func total(t: Tree) -> int = match t {
    Leaf => 0,
    Node(l, v, r) => total(l) + v + total(r)
  }

  func sameTotal(t: Tree) -> bool
  ensures { sum(keys(t)) == total(t) }
  { true }
solution:
  find: "func sameTotal(t: Tree) -> bool"
  replace: |-
    func sumOfJoin(xs: [int], ys: [int]) -> bool
    ensures { sum(xs ++ ys) == sum(xs) + sum(ys) }
    { true }

    func sameTotal(t: Tree) -> bool
hints:
  - Unfold `keys` once. Which operator stands between `sum` and the two hypotheses?
  - Say what the sum of `xs ++ ys` is.
explanation: |
  The claim is about trees, and the missing lemma is about lists alone. It often goes so: a proof needs laws for whatever its functions are built from.
