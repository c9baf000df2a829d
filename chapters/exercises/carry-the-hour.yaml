title: Keep the clock valid
kind: fix
dialect: ingle
prompt: |
  A `Time` has an invariant, and `later` can break it. Fix the body, so that it gives the time `wait` minutes on. After 23:59 comes 0:00.
starter: |
  struct Time {
      hour: int
      minute: int
      //@ invariant 0 <= self.hour && self.hour < 24
      //@ invariant 0 <= self.minute && self.minute < 60
  }

  fn minutes(t: Time) -> int { return 60 * t.hour + t.minute }

  fn later(t: Time, wait: int) -> Time
      requires 0 <= wait && wait <= 1000000
      ensures minutes(result) == (minutes(t) + wait) % 1440
  {
      return Time { hour: t.hour, minute: t.minute + wait }
  }
solution:
  find: "return Time { hour: t.hour, minute: t.minute + wait }"
  replace: |-
    let then = (minutes(t) + wait) % 1440
        return Time { hour: then / 60, minute: then % 60 }
hints:
  - What is 0:59, one minute later?
  - Work in minutes since midnight, take the remainder by 1,440, and split that again.
explanation: |
  Nobody wrote "the result is a valid time" on `later`. The type says it once, for every function that returns one.
