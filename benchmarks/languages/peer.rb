# Lists functions for peers.py.
require "json"

def visit(node, path)
  return unless node.is_a?(RubyVM::AbstractSyntaxTree::Node)

  name = { DEFN: node.children[0], DEFS: node.children[1] }[node.type]
  puts [path, name, node.first_lineno, node.last_lineno, true].to_json if name
  node.children.each { |child| visit(child, path) }
end

$stdin.each_line(chomp: true) { |path| visit(RubyVM::AbstractSyntaxTree.parse_file(path), path) }
