// Keeps a JVM busy for a number of seconds, with its own compiler: deep stacks of JIT code.
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

public class Compile {
	public static void main(String[] words) throws Exception {
		long end = System.nanoTime() + (long)(Double.parseDouble(words[0]) * 1e9);
		Path source = Files.writeString(Path.of("Words.java"), """
			import java.util.*;
			import static java.util.stream.Collectors.*;
			class Words {
				Map<Long, List<String>> byCount(List<String> all) {
					return all.stream().collect(groupingBy(String::toLowerCase, counting())).entrySet().stream()
						.collect(groupingBy(Map.Entry::getValue, mapping(Map.Entry::getKey, toList())));
				}
			}""");

		while (System.nanoTime() < end)
			ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString());
	}
}
