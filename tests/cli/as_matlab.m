% Brings Octave 7 in line with MATLAB where the two differ, and reports results for the tests.
1;
warning("off", "all");

% Octave has no 'all'.
function y = reduce(name, x, varargin)
  if nargin > 2 && strcmp(varargin{end}, "all")
    y = builtin(name, x(:));
  elseif nargin > 2 && isnumeric(varargin{end}) && numel(varargin{end}) > 1 && (nargin == 4 || name(1) != "m")
    y = x;
    for dimension = varargin{end}
      y = builtin(name, y, varargin{1:end - 1}, dimension);
    end
  elseif nargin == 3 && size_equal(x, []) && any(strcmp(name, {"sum", "prod", "any", "all"}))
    y = builtin(name, x(:))(ones((1:2) == varargin{1})); % Octave ignores the dimension of []
  else
    y = builtin(name, x, varargin{:});
  end
end

function [y, place] = min(varargin)
  if nargout > 1
    [y, place] = builtin("min", varargin{:});
  else
    y = reduce("min", varargin{:});
  end
end

function [y, place] = max(varargin)
  if nargout > 1
    [y, place] = builtin("max", varargin{:});
  else
    y = reduce("max", varargin{:});
  end
end

% Octave 7 lacks it.
function y = normalize(x)
  y = (x - mean(x)) ./ std(x);
end

% Octave 7 leaves the reflections below a lone R.
function varargout = qr(varargin)
  [varargout{1:max(nargout, 2)}] = builtin("qr", varargin{:});
  if nargout < 2
    varargout = varargout(2);
  end
end

function y = any(varargin)
  y = reduce("any", varargin{:});
end

function y = all(varargin)
  y = reduce("all", varargin{:});
end

% Octave's sum and product of int32 are doubles, as are those of other integers here.
function y = as_total(y, x)
  if isa(x, "int32")
    y = int32(y);
  end
end

function y = prod(x, varargin)
  y = as_total(reduce("prod", x, varargin{:}), x);
end

function y = sum(x, varargin)
  y = as_total(reduce("sum", x, varargin{:}), x);
end

% Octave's running totals of integers are doubles.
function y = cumsum(x, varargin)
  y = cast(builtin("cumsum", x, varargin{:}), class(x([]) * 1));
end

function y = cumprod(x, varargin)
  y = cast(builtin("cumprod", x, varargin{:}), class(x([]) * 1));
end

function counts = histcounts(x, edges)
  counts = histc(double(x(:)), edges).';
  counts = [counts(1:end - 2), sum(counts(end - 1:end))];
end

function y = mean(x, varargin)
  y = reduce("sum", x, varargin{:});
  y /= numel(x) / numel(y);
end

% Octave's diagonal matrices are a type of their own, which does not expand.
function y = eye(varargin)
  y = full(builtin("eye", varargin{:}));
end

function y = diag(varargin)
  y = full(builtin("diag", varargin{:}));
end

% Octave's resize pads. This one is built on interp1.
function y = resample_columns(x, count, corners)
  n = rows(x);
  if corners
    at = 1 + (0:count - 1)' * (n - 1) / max(count - 1, 1);
  else
    at = ((1:count)' - 0.5) * n / count + 0.5;
  end
  y = interp1((1:n + 1)', [x; x(end, :)], min(max(at, 1), n));
end

function y = resize(x, height, width, varargin)
  y = resample_columns(double(x), height, nargin > 3);
  y = cast(resample_columns(y.', width, nargin > 3).', class(x));
end

% Octave's round takes no digits.
function y = round(x, digits, how)
  if nargin > 2
    digits -= floor(log10(abs(x) + (x == 0))) + 1;
  elseif nargin < 2
    y = builtin("round", x);
    return
  end
  y = builtin("round", x .* 10 .^ digits) ./ 10 .^ digits;
end

% Octave's kron of int32 is double.
function y = kron(a, b)
  y = cast(builtin("kron", a, b), class(a([]) .* b([])));
end

% MATLAB's conv2 takes integers as doubles. Octave has imresize only in a package.
function y = conv2(varargin)
  for k = find(cellfun(@isinteger, varargin))
    varargin{k} = double(varargin{k});
  end
  y = builtin("conv2", varargin{:});
end

function y = zoom_columns(x, scale, kernel)
  n = rows(x);
  sources = 1 - 9 * n:10 * n;
  places = ((1:ceil(scale * n))' - 0.5) / scale + 0.5;
  weights = kernel(abs(places - sources) * min(scale, 1));
  mirror = [1:n, n:-1:1];
  y = cast(weights ./ sum(weights, 2) * double(x(mirror(mod(sources - 1, 2 * n) + 1), :)), class(x));
end

function y = imresize(x, scale, ~)
  kernel = @(a) merge(a <= 1, polyval([1.5 -2.5 0 1], a), polyval([-0.5 2.5 -4 2], a) .* (a < 2));
  if nargin > 2
    kernel = @(a) max(1 - a, 0);
  end
  y = zoom_columns(zoom_columns(x, scale, kernel).', scale, kernel).';
end

% One line for each case: class, rows, columns, then the real and imaginary part of each cell.
function report(text)
  try
    x = evalin("base", [text ";"]);
    cells = double(permute(x, [2 1 3]))(:).'; % any pages go one below the other
    printf("%s %d %d%s\n", class(x), rows(x) * size(x, 3), columns(x), sprintf(" %.17g", [real(cells); imag(cells)]));
  catch failure
    printf("error %s\n", strrep(failure.message, "\n", " "));
  end
end

% What the Parallel Computing Toolbox adds changes no value.
function x = gpuArray(x)
end

function varargout = gather(varargin)
  varargout = varargin;
end

% One line for each script: what it printed, in hexadecimal, and then each matrix as above, by name.
function C = pagemtimes(A, how_a, B, how_b)
  if nargin == 2
    [B, how_a, how_b] = deal(how_a, "none", "none");
  end
  turned = @(x, how) {x, x.', x'}{strcmp(how, {"none", "transpose", "ctranspose"})};
  for k = 1:builtin("max", size(A, 3), size(B, 3))
    C(:, :, k) = turned(A(:, :, builtin("min", k, end)), how_a) * ...
                 turned(B(:, :, builtin("min", k, end)), how_b);
  end
end

function y = pagetranspose(x)
  y = permute(x, [2 1 3]);
end

function report_script(text__)
  try
    printed__ = evalc(text__);
    printf("%s", sprintf("%02x", double(printed__)));
    for name__ = who()'
      x__ = eval(name__{1});
      if (isnumeric(x__) || islogical(x__)) && name__{1}(end) != "_"
        cells__ = double(permute(full(x__), [2 1 3]))(:).';
        printf("|%s %s %d %d %d%s", name__{1}, class(x__), builtin("size", x__, 1:3), ...
               sprintf(" %.17g", [real(cells__); imag(cells__)]));
      end
    end
    printf("\n");
  catch failure
    printf("error %s\n", strrep(failure.message, "\n", " "));
  end
end
