// Lists functions for peers.py. It needs the npm package typescript, on NODE_PATH if not here.
const fs = require("fs");
const ts = require("typescript");

// Whether a function value is what a name is given, under casts and React's wrappers.
function isBound(node) {
  const { parent } = node;
  const wraps = ts.isCallExpression(parent) && /(^|\.)(forwardRef|memo|useCallback)$/.test(parent.expression.getText());
  if (wraps || ts.isParenthesizedExpression(parent) || ts.isAssertionExpression(parent) || ts.isSatisfiesExpression(parent)) {
    return isBound(parent);
  }
  if (ts.isBinaryExpression(parent)) return parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return ts.isVariableDeclaration(parent) || ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent) || ts.isExportAssignment(parent);
}

for (const path of fs.readFileSync(0, "utf8").split("\n")) {
  const file = ts.createSourceFile(path, fs.readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  const line = (offset) => file.getLineAndCharacterOfPosition(offset).line + 1;
  const visit = (node) => {
    if (ts.isFunctionLike(node) && node.body) {
      const expected = Boolean(node.name) || !ts.isExpression(node) || isBound(node);
      console.log(JSON.stringify([path, "", line(node.getStart()), line(node.end), expected]));
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
}
