// Lists functions for peers.py.
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import javax.tools.ToolProvider;

class Peer {
    public static void main(String[] unused) throws Exception {
        var javac = ToolProvider.getSystemJavaCompiler();
        var files = javac.getStandardFileManager(null, null, null);
        var sources = files.getJavaFileObjects(new String(System.in.readAllBytes()).split("\n"));
        var task = (JavacTask) javac.getTask(null, files, error -> {}, null, null, sources);
        var places = Trees.instance(task).getSourcePositions();
        for (var unit : task.parse()) {
            var lines = unit.getLineMap();
            unit.accept(new TreeScanner<Void, Boolean>() {
                public Void visitClass(com.sun.source.tree.ClassTree type, Boolean outer) {
                    return super.visitClass(type, type.getKind() != MethodTree.Kind.ANNOTATION_TYPE);
                }

                // The elements of an annotation are methods to javac, but they are not expected.
                public Void visitMethod(MethodTree method, Boolean expected) {
                    System.out.printf("[\"%s\", \"\", %d, %d, %b]%n", unit.getSourceFile().getName(),
                        lines.getLineNumber(places.getStartPosition(unit, method)),
                        lines.getLineNumber(places.getEndPosition(unit, method) - 1), expected);
                    return super.visitMethod(method, expected);
                }
            }, true);
        }
    }
}
