title: One array, twice
kind: input
dialect: calor
prompt: |
  `Tally` adds the first count to each of the totals. Find a call that breaks its contract. To pass one array twice, write the first parameter's name as the second argument.
program: |
  §F{f1:Tally:pub} ([i32]:counts, [i32]:totals) -> void
    §E{mut}
    §Q (&& (== (len counts) 2) (== (len totals) 2))
    //@ §S (== totals{1} (+ (old totals{1}) (old counts{0})))
    §SETIDX{totals} 0 (+ totals{0} counts{0})
    §SETIDX{totals} 1 (+ totals{1} counts{0})
starter: Tally([1, 2], [10, 20])
solution: Tally([1, 0], counts)
hints:
  - With two different arrays it is right. Try `Tally([…], counts)`.
  - The first store changes the number that the second is going to add. That number mustn't be 0.
explanation: |
  The code reads `counts{0}` twice, and expects the same answer. Reading it once, into a local, would make the function right for every call.
