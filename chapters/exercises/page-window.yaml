title: A contract at the edge
kind: contract
dialect: ingle
prompt: |
  Many callers use `page_of`, and it has no contract. Give it `requires` clauses that allow just these inputs: a `size` of at least 1, and an `item` from 0 up to but not including `count`.
  Add an `ensures` that leaves one right result: the page, counted from 0, that the item is on. Say it without `/`.
starter: |
  fn page_of(item: int, count: int, size: int) -> int
  {
      return item / size
  }
solution:
  find: "fn page_of(item: int, count: int, size: int) -> int"
  replace: |-
    fn page_of(item: int, count: int, size: int) -> int
        requires size >= 1
        requires 0 <= item && item < count
        ensures result * size <= item
        ensures item - result * size < size
wrong:
  - title: Counts pages from 1
    find: item / size
    replace: item / size + 1
  - title: Rounds up
    find: item / size
    replace: (item + size - 1) / size
hints:
  - Page `p` starts at item `p * size`.
  - The item is at or after the start of its page, and less than `size` past it.
explanation: |
  The `requires` is now checked at every call in the project, including those that were written years ago.
