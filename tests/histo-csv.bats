#!/usr/bin/env bats
load helper
load profiles

by_name() { histo -s name --weight bytes "$@"; }

# refused TEXT PART: that file fails, with PART in the message.
refused() {
	# shellcheck disable=SC2059
	printf "$1" >in
	run -1 by_name in
	contains "$output" "$2"
}

@test "a file as a spreadsheet saves it gives the same result as a clean one" {
	local clean form
	clean=$(printf 'name,bytes\na b,1.5\n"c,d",2\na b,3\n' | by_name)
	same "$(rows name samples period <<<"$clean")" "a b 2 4.5,c,d 1 2"
	for form in '\xef\xbb\xbf"name","bytes"\r\n"a b","1.5"\r\n"c,d",2\r\na b,3' \
		'name;bytes\na b;1.5\n;\nc,d;2\n\na b;3\n;\n' \
		'sep=;\r\nname;bytes\r\na b;1.5\r\nc,d;2\r\na b;3\r\n' \
		'\n,,\n Name , BYTES ,\na b , 1.5,\n "c,d", 2,\na b,3,\n' \
		'name\tbytes\na b\t1.5\nc,d\t2\na b\t3e0\n' \
		'name,bytes\ra b,1.5\r"c,d",2\ra b,3\r' \
		'name,bytes\na b,1.5\n\xef\xbb\xbfName,Bytes\n"c,d",2\na b,3\n'; do
		# shellcheck disable=SC2059
		same "$(printf "$form" | by_name)" "$clean"
	done
	same "$(printf 'name:bytes\na b:1.5\nc,d:2\na b:3\n' | by_name --separator :)" "$clean"
}

@test "a column is found by its name as typed" {
	same "$(histo -s 'User Name' --weight 'Bytes In' <<<$'User Name,Bytes  In\nx,2' | rows user_name period)" "x 2"
}

@test "an ambiguous or broken file gets a message with the line and the cause" {
	refused 'name;bytes\na;1,5\n' 'in:2: "1,5" is not a valid bytes: a decimal comma'
	refused 'name,bytes\na,1\nb,1,5\n' 'in:3: 3 cells where the header has 2; is there a decimal comma'
	refused 'name;bytes\na;1.200\n' 'may separate thousands'
	refused 'name\tbytes\na\t300\nb\t45.000\n' 'in:3: some weights look like 1.200'
	same "$(printf 'name\tbytes\na\t1.200\na\t300.000\n' | by_name | rows period)" 301.2
	refused 'name,bytes\na,#DIV/0!\n' '"#DIV/0!" is not a valid bytes'
	refused 'Weekly traffic\nname;bytes\na;1\n' 'if line 1 is a title'
	refused 'Traffic,\n\nname,bytes\na,1\n' 'in:3: column 2 has a value but no name in the header; if line 1 is a title'
	refused 'name,bytes\na,1\nb,2\nTotal,3\n' 'in:4: this row holds the total'
	refused '\xff\xfen\0a\0m\0e\0' 'UTF-16'
	refused 'name,bytes\r\n"two\r\nlines",1\r\n"open,2\r\nb,3\r\n' 'in:4: a quote that opens in this row is never closed'
	refused 'name,bytes\n5" disk,1\n' 'in:2: a stray double quote'
	refused 'name,Name,bytes\n' 'two columns are named "name"'
	refused 'gzip,12\n' 'must start with a header row'
	refused '\n\n' 'in: '
	same "$(printf 'name;bytes\na;1.200\n' | by_name --separator ';' | rows period)" "1.2"
}

@test "fmt -x | histo gives the rows back, whatever the names" {
	printf '%s\n' '#pmupipe|1|samples' '#fields|event|period|mode|comm|pid|stack' '#types|text|int|text|text|int|text' \
		'e|1|u|=1+1|-1|a\x3b' "e|2|k|'quoted'|2|" 'e|3|u| a,"b" |3|a\\b;c' 'e|4|u|\x23\t\n\r\\\xff|4|x' \
		'e|5|u|007|5|x' 'e|7|k|007|5|x' 'e|6|u||6|x' '#end' | tr '|' '\t' | histo -s comm,pid,stack >first
	local separator
	for separator in ',' ';' '\t'; do
		same "$(fmt -x "$separator" first | histo | grep -v '^#[a-eg-su-z]')" "$(grep -v '^#[a-eg-su-z]' first)"
	done
}

@test "a long file whose later values change a column's type is one table" {
	awk 'BEGIN { print "name,bytes"; for (i = 0; i < 60000; i++) print i % 2 ",1"; print "\"x\ny\",0.5" }' >in
	by_name in >out
	same "$(rows name period <out)" '0 30000,1 30000,x\ny 0.5'
	same "$(metadata types <out)" "real int real text text real real"
	echo 'z,many' >>in
	run -1 by_name in
	contains "$output" 'in:60004: "many"'
}

@test "rows of several lines give the same from a file and in odd pieces, and their lines are counted" {
	awk 'BEGIN {
		print "name,bytes"
		for (i = 0; i < 200000; i++) printf "\"%d\n%d\",%s\n", i % 7, i % 3, i == 100000 ? 0.5 : i }' >in
	by_name in | cmp - <(dd if=in bs=4093 status=none | by_name)
	sed -i '300000s/$/"x/' in
	run -1 by_name in
	contains "$output" 'in:300000: a stray double quote'
}

@test "CSV files and streams can be read together" {
	profile '5 f' >stream
	same "$(histo --no-children -s sym stream - stream <<<$'event,sym,period\ncycles,f,1' | rows samples period)" "3 11"
}

@test "a report for people, a stream that grep has thinned and a bare title are each named" {
	profile '5 f' | histo | fmt >report
	run -1 histo report
	contains "$output" 'keep what histo writes, before fmt'
	refused '\n Counts for true (3 runs):\n\n' 'add --records'
	run -1 histo <(profile '5 alpha' | grep alpha)
	contains "$output" 'the # lines are missing'
	run -2 by_name <<<$'Traffic\nname\tbytes\na\t1'
	contains "$output" 'if line 1 is a title'
}

@test "a number with an exponent, as a spreadsheet writes it, is a number" {
	same "$(fmt --from csv --json <<<$'size,address\n1.5E+03,4010e1')" '{"size":1.5E+03,"address":"4010e1"}'
}
