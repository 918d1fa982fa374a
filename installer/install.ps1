# Installs, upgrades or uninstalls ave-desktop on Windows; --help lists the options.
# This only finds uv and a Python, in a temporary folder. install.py does the rest.
# It is written for Windows PowerShell 5.1, which reads it as ANSI: keep it to ASCII.

$scratch = Join-Path ([IO.Path]::GetTempPath()) "ave-desktop-$([Guid]::NewGuid())"
$pin = Select-String -LiteralPath (Join-Path $PSScriptRoot 'constraints.txt') -Pattern '^uv==([0-9.]+)'
$version = $pin.Matches[0].Groups[1].Value

function Get-Uv {
    $folder = Join-Path $scratch 'uv'
    $programs = Join-Path $folder 'bin'
    # Without Python, Windows has a python that only fails.
    if (Get-Command python -ErrorAction SilentlyContinue) {
        & python -m pip install --no-cache-dir --only-binary :all: --target $folder "uv==$version" *> $null
    }
    if (-not (Test-Path -LiteralPath $programs)) {
        $env:UV_UNMANAGED_INSTALL = $programs
        # In a PowerShell of its own, since that script exits when it fails.
        $shell = (Get-Process -Id $PID).Path
        & $shell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/$version/install.ps1 | iex" | Out-Null
    }
    $env:PATH = $programs + [IO.Path]::PathSeparator + $env:PATH
    (Get-Command uv -CommandType Application -ErrorAction SilentlyContinue | Select-Object -First 1).Source
}

try {
    [Console]::Error.WriteLine('Getting uv, which fetches Python and the packages.')
    $uv = Get-Uv
    if (-not $uv) {
        [Console]::Error.WriteLine('uv could not be downloaded. Check the connection, or install uv, and run this again.')
        exit 1
    }
    $env:UV_PYTHON_INSTALL_DIR = Join-Path $scratch 'python'
    [Console]::OutputEncoding = [Text.UTF8Encoding]::new()  # As uv prints paths.
    $python = & $uv --no-cache python find --system --no-project '>=3.15' 2> $null
    if (-not $python) {
        & $uv --no-cache python install --no-bin --no-registry 3.15
        $python = & $uv --no-cache python find --system --no-project '>=3.15'
    }
    if (-not $python) {
        [Console]::Error.WriteLine('Python could not be downloaded. Check the connection, or install Python 3.15, and run this again.')
        exit 1
    }
    & $python -B -E (Join-Path $PSScriptRoot 'install.py') --uv $uv @args
    exit $LASTEXITCODE
} finally {
    Remove-Item -LiteralPath $scratch -Recurse -Force -ErrorAction SilentlyContinue
}
