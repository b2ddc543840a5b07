package noughts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles candidate fixes against the game's classes, in one JVM. See docs/internals/repair.md.
 *
 * <p>A request ends with U+0000. Its fields are separated by U+0001: the name of a new directory under {@code classes},
 * then the name and the text of each source file. The reply is whether they compile.
 */
public final class Recompiler {
    private static final List<String> OPTIONS = Arrays.asList("-nowarn", "-proc:none", "-implicit:none", "-XDstringConcat=inline");

    public static void main(String[] arguments) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager fileManager = compiler.getStandardFileManager(null, null, UTF_8);
        File classDirectory = new File("classes");
        fileManager.setLocation(StandardLocation.CLASS_PATH, Arrays.asList(classDirectory));
        Scanner requests = new Scanner(System.in, "UTF-8");
        for (String request; (request = requests.findWithinHorizon("[^\\x00]*+\\x00", 0)) != null; ) {
            String[] fields = request.substring(0, request.length() - 1).split("\1");
            File outputDirectory = new File(classDirectory, fields[0]);
            outputDirectory.mkdir();
            fileManager.setLocation(StandardLocation.CLASS_OUTPUT, Arrays.asList(outputDirectory));
            List<JavaFileObject> sources = new ArrayList<>();
            for (int index = 1; index + 1 < fields.length; index += 2) sources.add(createSource(fields[index], fields[index + 1]));
            boolean isCompiled = compiler.getTask(new StringWriter(), fileManager, null, OPTIONS, null, sources).call();
            System.out.println("noughts:" + isCompiled);
        }
    }

    private static JavaFileObject createSource(String name, String text) {
        URI location = new File(name).toURI();
        return new SimpleJavaFileObject(location, JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoresEncodingErrors) {
                return text;
            }
        };
    }
}
