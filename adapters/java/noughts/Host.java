package noughts;

import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs a learner's game repeatedly in one JVM. The arguments are the class directory, the comma-separated candidates
 * for the main class, and then the game's arguments.
 */
public final class Host {
    private static final Map<String, byte[]> CLASS_FILES = new HashMap<>();

    /** Reloads the game's classes, so that each run has fresh static fields. */
    private static final class IsolatedClassLoader extends ClassLoader {
        private final File classDirectory;
        /** The subdirectory with a candidate fix's classes, which take precedence, or "". */
        private final String patchName;

        IsolatedClassLoader(File classDirectory, String patchName) {
            super(Host.class.getClassLoader());
            this.classDirectory = classDirectory;
            this.patchName = patchName;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loadedClass = findLoadedClass(name);
            if (loadedClass != null) return loadedClass;
            boolean isShared = name.startsWith("noughts.") || name.startsWith("java.");
            byte[] bytecode = isShared || patchName.isEmpty() ? null : readClassFile(patchName + "." + name);
            if (!isShared && bytecode == null) bytecode = CLASS_FILES.computeIfAbsent(name, this::readClassFile);
            return bytecode == null ? super.loadClass(name, resolve) : defineClass(name, bytecode, 0, bytecode.length);
        }

        private byte[] readClassFile(String name) {
            try {
                return Files.readAllBytes(new File(classDirectory, name.replace('.', '/') + ".class").toPath());
            } catch (java.io.IOException exception) {
                return null;
            }
        }
    }

    public static void main(String[] arguments) {
        File classDirectory = new File(arguments[0]);
        String[] classNames = arguments[1].split(",");
        Session.readSetup();
        while (true) {
            String patchName = Session.beginRun();
            try {
                String[] gameArguments = Arrays.copyOfRange(arguments, 2, arguments.length);
                runMain(new IsolatedClassLoader(classDirectory, patchName), classNames, gameArguments);
                Session.endRun(null);
            } catch (InvocationTargetException exception) {
                Session.endRun(exception.getCause());
            } catch (Throwable exception) {
                Session.endRun(exception);
            }
        }
    }

    private static void runMain(ClassLoader loader, String[] classNames, String[] arguments) throws ReflectiveOperationException {
        for (String name : classNames) {
            Class<?> mainClass;
            try {
                mainClass = loader.loadClass(name);
            } catch (ClassNotFoundException exception) {
                continue;
            }
            Method main = findMain(mainClass);
            if (main == null) continue;
            Object instance = null;
            if (!Modifier.isStatic(main.getModifiers())) {
                Constructor<?> constructor = mainClass.getDeclaredConstructor();
                constructor.setAccessible(true);
                instance = constructor.newInstance();
            }
            main.setAccessible(true);
            main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
            return;
        }
        throw new NoSuchMethodException("void main()");
    }

    /** Returns the method that Java 25 would launch, or else a {@code Main} that BlueJ can, or else null. */
    private static Method findMain(Class<?> mainClass) {
        for (String name : new String[] {"main", "Main"}) {
            for (Class<?>[] parameterTypes : new Class<?>[][] {{String[].class}, {}}) {
                try {
                    return mainClass.getDeclaredMethod(name, parameterTypes);
                } catch (NoSuchMethodException exception) {
                    continue;
                }
            }
        }
        return null;
    }
}
