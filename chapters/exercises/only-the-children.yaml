title: Parents and children
kind: input
dialect: ailang
prompt: |
  `looksOrdered` checks each node against its two children, which is a common way to get a search tree's invariant wrong. Find a tree that passes it, and a key on which `has` then gives the wrong answer.
program: |
  type Tree = Leaf | Node(Tree, int, Tree)

  func looksOrdered(t: Tree) -> bool = match t {
    Leaf => true,
    Node(l, v, r) => looksOrdered(l) && looksOrdered(r)
      && match l { Leaf => true, Node(_, w, _) => w < v }
      && match r { Leaf => true, Node(_, w, _) => w > v }
  }

  func holds(t: Tree, k: int) -> bool = match t {
    Leaf => false,
    Node(l, v, r) => v == k || holds(l, k) || holds(r, k)
  }

  func has(t: Tree, k: int) -> bool
  requires { looksOrdered(t) }
  ensures { result == holds(t, k) }
  = match t {
    Leaf => false,
    Node(l, v, r) => if k < v then has(l, k) else k == v || has(r, k)
  }
starter: has(Node(Node(Leaf, 1, Leaf), 2, Leaf), 1)
solution: has(Node(Node(Leaf, 1, Node(Leaf, 3, Leaf)), 2, Leaf), 3)
hints:
  - A tree two levels deep can't do it. Think about a grandchild.
  - Go left and then right, and put there a key that is larger than the root.
explanation: |
  Everything on the left must be below the root, and not just the left child. That is why `within` carries its bounds all the way down.
