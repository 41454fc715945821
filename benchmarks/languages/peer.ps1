# Lists functions for peers.py, with the C# compiler that comes with PowerShell.
Add-Type -AssemblyName Microsoft.CodeAnalysis.CSharp
$functions = '^((Method|Constructor|Destructor|(Conversion)?Operator)Declaration|LocalFunctionStatement)'
foreach ($path in [Console]::In.ReadToEnd().Split("`n")) {
    # Without the directives, the compiler reads every branch of an #if.
    $text = [IO.File]::ReadAllText($path) -replace '(?m)^[ \t]*#[^\r\n]*'
    $root = [Microsoft.CodeAnalysis.CSharp.CSharpSyntaxTree]::ParseText($text).GetRoot()
    $enters = [Func[Microsoft.CodeAnalysis.SyntaxNode, bool]] $null
    foreach ($node in $root.DescendantNodes($enters, $false)) {
        $accessors = $node.AccessorList.Accessors
        $hasCode = $node -is [Microsoft.CodeAnalysis.CSharp.Syntax.BasePropertyDeclarationSyntax] -and
            ($node.ExpressionBody -or $accessors.Where({ $_.Body -or $_.ExpressionBody }))
        if ($hasCode -or $node.GetType().Name -match $functions) {
            $lines = $node.GetLocation().GetLineSpan()
            ConvertTo-Json -Compress @($path, '', ($lines.StartLinePosition.Line + 1), ($lines.EndLinePosition.Line + 1), $true)
        }
    }
}
