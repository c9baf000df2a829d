title: Catch the lost cap
kind: contract
dialect: ailang
prompt: |
  FICA is 7.65% of gross pay, rounded down, on no more than 16,020,000 cents of it. Drop that cap and every contract in the payroll is still proved,
  though high earners are overcharged. Strengthen the `ensures` of `ficaTax`. It must still say that the tax is never negative, and now also that
  nobody owes more than the tax on 16,020,000, and that everyone who earns that much or more owes exactly it.
starter: |
  func ficaTax(gross: int) -> int
  requires { gross >= 0 }
  ensures { result >= 0 }
  {
    let wages = if gross > 16020000 then 16020000 else gross;
    wages * 765 / 10000
  }
solution:
  find: ensures { result >= 0 }
  replace: |-
    ensures { result >= 0, result <= 1225530 }
    ensures { gross < 16020000 || result == 1225530 }
wrong:
  - title: Has no cap
    find: if gross > 16020000 then 16020000 else gross
    replace: gross
  - title: Charges nothing above the cap
    find: then 16020000
    replace: then 0
  - title: Charges 76.5%
    find: / 10000
    replace: / 1000
hints:
  - What is the most FICA that anyone can owe?
  - 7.65% of 16,020,000 is 1,225,530. An upper bound catches two of the versions.
  - Everyone who earns the cap or more owes exactly that much.
explanation: |
  "Deductions never exceed pay" is too loose to notice the cap, since the rates add up to well under 100% without it.
  The cap is a rule of its own, and it needs a clause of its own.
