title: Catch the lost century rule
kind: contract
dialect: ailang
prompt: |
  If `isLeapYear` forgets that 1900 was no leap year, `leapFebConsistent` is still proved, because both its sides use the same wrong function.
  Give `isLeapYear` an `ensures` that states the whole rule: a year is a leap year just when 4 divides it, except for century years that 400 doesn't divide.
starter: |
  func isLeapYear(year: int) -> bool
  requires { year >= 1 }
  ensures { !result || year % 4 == 0 }
  {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
  }

  func daysInFebruary(year: int) -> int
  requires { year >= 1 }
  {
    if isLeapYear(year) then 29 else 28
  }

  func leapFebConsistent(year: int) -> bool
  requires { year >= 1 }
  ensures { result == true }
  {
    (daysInFebruary(year) == 29) == isLeapYear(year)
  }
solution:
  find: ensures { !result || year % 4 == 0 }
  replace: |-
    ensures { year % 100 == 0 || result == (year % 4 == 0) }
    ensures { year % 100 != 0 || result == (year % 400 == 0) }
wrong:
  - title: Makes 1900 a leap year
    find: " && (year % 100 != 0 || year % 400 == 0)"
    replace: ""
  - title: Makes 2000 a common year
    find: " || year % 400 == 0"
    replace: ""
  - title: Has leap years only every eighth year
    find: year % 4 == 0 &&
    replace: year % 8 == 0 &&
hints:
  - The present clause says what a leap year must be like, and never that any year must be one. Use `result == (…)`.
  - Take century years, where `year % 100 == 0`, apart from the rest.
  - For a century year the result is `year % 400 == 0`. For any other it is `year % 4 == 0`.
explanation: |
  The lemmas show that the calendar agrees with itself, and a wrong calendar can do that. Somewhere, a contract has to
  bring in a fact from outside the code.
