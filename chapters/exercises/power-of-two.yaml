title: Almost a power of two
kind: input
dialect: ingle
prompt: |
  `n & (n - 1)` clears the lowest bit that is set. So if it gives 0, `n` had one bit set, and is a power of two. Find the byte for which that is wrong.
program: |
  fn is_power(n: u8) -> bool
      ensures result == (n == 1 || n == 2 || n == 4 || n == 8 ||
          n == 16 || n == 32 || n == 64 || n == 128)
  {
      return (n & wrapping_sub(n, 1)) == 0
  }
starter: is_power(64)
solution: is_power(0)
hints:
  - "\"One bit set\" isn't the only way to have none left afterwards."
  - What if there was none to begin with?
explanation: |
  The usual test is `n != 0 && (n & (n - 1)) == 0`. The contract lists the eight powers, which is slow to write and hard to get wrong.
