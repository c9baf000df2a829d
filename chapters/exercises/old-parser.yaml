title: No contract needed
kind: input
dialect: ingle
prompt: |
  This function has been in the project for years. Someone has just given it the weakest contract there is. Find a line that makes it fail.
program: |
  fn value_of(line: string) -> string
      requires true
  {
      let parts = line.split("=")
      return parts[1]
  }
starter: value_of("colour=red")
solution: value_of("")
hints:
  - It promises nothing, so the failure has to be a fault.
  - What if the line has no `=`?
explanation: |
  `requires true` says "safe to call with anything", and that is a real claim. It is a good first contract for any function that reads what a user typed.
