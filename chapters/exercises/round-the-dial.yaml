title: Round and round
kind: input
dialect: ingle
prompt: |
  `turns` steps round a dial of 12 hours until it lands on 0. Find a call that never ends.
program: |
  fn turns(start: int, step: int) -> int
      requires 0 <= start && start < 12
      requires 1 <= step && step < 12
      ensures result == 0
  {
      var hour = start
      loop {
          if hour == 0 { return hour }
          hour = (hour + step) % 12
      }
  }
starter: turns(3, 1)
solution: turns(1, 2)
hints:
  - Are there steps that visit only some of the hours?
  - Start on an odd hour, and take even steps.
explanation: |
  The loop has only 12 states, so a run that misses 0 must repeat one. That happens when the step shares a factor with 12 that the start lacks.
