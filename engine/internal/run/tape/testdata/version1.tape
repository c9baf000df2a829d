proviso tape 1
1 random line 1 = 0.1
2 random_int line 2 = -3
3 clock line 3 = 2.0
4 now line 4 = 1704067200001
5 read_line line 5 = "café = \"x\"\t"
6 read_line line 6 = none
7 read_file "a b.txt" line 7 = "one\ntwo\n"
8 file_exists "gone" line 8 = false
9 list_dir "." line 9 = "a b.txt\ndocs/\n"
10 ffi "log(-1.0)" line 10 = nan:7ff8000000000001
11 ffi "strlen(\"abc\")" line 11 = 3
end
