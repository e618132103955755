// Something for g++ to compile: templates that keep it busy for a second.
#include <algorithm>
#include <iostream>
#include <map>
#include <sstream>
#include <unordered_map>
#include <vector>

int main()
{
	std::unordered_map<std::string, int> counts;
	std::map<int, std::vector<std::string>> by_count;

	for (std::string word; std::cin >> word;)
		counts[word]++;
	for (const auto &[word, count] : counts)
		by_count[count].push_back(word);
	for (auto &[count, words] : by_count) {
		std::ostringstream line;

		std::stable_sort(words.begin(), words.end());
		for (const auto &word : words)
			line << ' ' << word;
		std::cout << count << line.str() << '\n';
	}
}
