proviso tape 2
1 args line 1 = ["-v", "a b"]
2 env "HOME" line 2 = "/home/ada"
3 env "UNSET" line 3 = none
4 clock line 4 = 2.0
5 any "httpGet" line 5 = Ok({status: 200, lines: ["one", "two\t= 2"]})
6 clock line 6 = 2.0
7 env "HOME" line 7 = "/home/ada"
8 args line 8 = ["-v", "a b"]
end
