title: Inbox zero
kind: prove
dialect: ingle
search: false
prompt: |
  Each project that you finish sends you any number of new emails. Even so, the work comes to an end. Mend the measure, so that this is proved.
starter: |
  fn work(start: int) -> int
      requires start >= 0
      ensures result == 0
  {
      var projects = start
      var emails = 0
      loop {
          //@ invariant projects >= 0 && emails >= 0
          //@ decreases projects + emails
          if emails > 0 {
              emails -= 1
          } else {
              if projects == 0 { return emails }
              projects -= 1
              emails = read_line().len()
          }
      }
  }
solution:
  find: decreases projects + emails
  replace: decreases projects, emails
hints:
  - No sum of the two will do, since there is no bound on what `read_line` brings.
  - A measure can have two parts, with a comma between them. Which must come first?
explanation: |
  No one can say how many passes this loop will make, even after it has started. A lexicographic measure proves that it ends without bounding how long it takes.
