title: The other way round
kind: contract
dialect: ingle
prompt: |
  `swap_bytes` exchanges the two bytes of a 16-bit number. Add an `ensures` that only the right result can meet, for every input. See if you can do it with `/` and `%` alone.
starter: |
  fn swap_bytes(n: u16) -> u16
  {
      return (n << 8) | (n >> 8)
  }
solution:
  find: "fn swap_bytes(n: u16) -> u16"
  replace: |-
    fn swap_bytes(n: u16) -> u16
        ensures result % 256 == n / 256
        ensures result / 256 == n % 256
wrong:
  - title: Loses the high byte
    find: (n << 8) | (n >> 8)
    replace: n << 8
  - title: Turns by four bits
    find: (n << 8) | (n >> 8)
    replace: (n << 4) | (n >> 12)
hints:
  - The low byte of `n` is `n % 256`, and its high byte is `n / 256`.
  - Each byte of the result is the other byte of `n`.
explanation: |
  A contract in arithmetic and a body in bits are two separate accounts of one thing, so a slip in either shows.
