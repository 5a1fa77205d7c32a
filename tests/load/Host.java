/** Host LIBRARY TABLE: prints the table's sum. */
public final class Host {
  private static native long sum(String table);

  public static void main(String[] args) {
    System.load(args[0]);
    System.out.println(sum(args[1]));
  }
}
